// Calls one tool with the official client: mcp.mjs PROGRAM|URL MODE
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [target, mode] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(
  target.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(target))
    : new StdioClientTransport({ command: target, args: ["mcp"], env: process.env }),
);
await client.listTools();
const { structuredContent } = await client.callTool({
  name: "resolve_time",
  arguments: { expression: "2026年中秋节" },
});
console.log(JSON.stringify([client.getNegotiatedProtocolVersion(), structuredContent.start]));
await client.close();
