"""Starts `nowline mcp` as an MCP host would, and calls one tool."""

import asyncio

from mcp import Client, StdioServerParameters


async def main() -> None:
    server = StdioServerParameters(
        command="nowline", args=["mcp", "--local-timezone", "Asia/Shanghai"]
    )
    async with Client(server) as client:
        result = await client.call_tool("resolve_time", {"expression": "2026年中秋节"})
        print(result.structured_content)


asyncio.run(main())
