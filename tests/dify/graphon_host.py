"""Runs a chat flow's turns in graphon: a line of JSON in, and a line out. It needs Dify's environment.

The engine and every node are graphon's. This file supplies what a Dify server gives them: a model,
the memory, a way to the plugin, and a place to run code.
"""

# The SDK patches the standard library for gevent, which must come before any other import.
import dify_plugin  # isort: skip

import json
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import yaml
from dify_plugin.entities.model import message as sdk_messages
from graphon import dsl
from graphon.dsl import importer, node_factory
from graphon.dsl.entities import DslCredentials
from graphon.dsl.tool_runtime import SlimToolNodeRuntime
from graphon.engine import Engine
from graphon.engine_events import NodeRunSucceededEvent
from graphon.graph.graph import Graph
from graphon.model_runtime.entities.llm_entities import LLMResultChunk
from graphon.model_runtime.entities.message_entities import (
    AssistantPromptMessage,
    UserPromptMessage,
)
from graphon.model_runtime.entities.model_entities import AIModelEntity
from graphon.nodes.code.code_node import CodeNode
from graphon.nodes.code.entities import CodeNodeData
from graphon.nodes.llm import LLMNode, LLMNodeData
from graphon.nodes.tool.exc import ToolNodeError
from graphon.runtime.init_params import InitParams
from graphon.runtime.runtime_state import RuntimeState

from plugin_process import PluginError, PluginProcess

PLUGIN = Path(sys.argv[1])


class CompatibleClient(dify_plugin.OAICompatLargeLanguageModel):
    """The SDK's client for OpenAI-compatible providers."""

    def _get_num_tokens_by_gpt2(self, text):
        return len(text)  # The real one downloads a vocabulary.


class Model:
    provider, model_name, stop = "openai_api_compatible", "scripted", None

    def __init__(self, url):
        self.parameters = {}
        self.client = CompatibleClient([])
        self.credentials = {"endpoint_url": f"{url}/v1", "api_key": "key", "mode": "chat"}

    def get_model_schema(self):
        schema = self.client.get_customizable_model_schema(self.model_name, self.credentials)
        return AIModelEntity.model_validate(schema.model_dump(mode="json", by_alias=True))

    def get_llm_num_tokens(self, prompt_messages):
        return sum(len(message.content) for message in prompt_messages)

    def invoke_llm(self, *, prompt_messages, model_parameters, tools, stop, stream):
        messages = [
            getattr(sdk_messages, type(message).__name__)(content=message.content)
            for message in prompt_messages
        ]
        for chunk in self.client.invoke(
            self.model_name, self.credentials, messages, dict(model_parameters), tools, stop, stream
        ):
            yield LLMResultChunk.model_validate(chunk.model_dump(mode="json"))


class Memory:
    """As Dify's TokenBufferMemory: each query as it was typed, and each answer as it was shown."""

    def __init__(self, turns):
        self.turns = turns

    def get_history_prompt_messages(self, max_token_limit=None, message_limit=None):
        return [
            message
            for query, answer in self.turns[-(message_limit or 500) :]
            for message in (
                UserPromptMessage(content=query),
                AssistantPromptMessage(content=answer),
            )
        ]


class Sandbox:
    """No sandbox at all: the only code is our own examples'."""

    def execute(self, *, language, code, inputs):
        exec(code, scope := {})
        return scope["main"](**inputs)

    def is_execution_error(self, error):
        return False


class Nodes(node_factory.SlimDslNodeFactory):
    """graphon's own factory would start Dify's plugin daemon, and gives an LLM node no memory."""

    turn = plugin = None

    def _resolve_slim_llm_settings(self, **_):
        pass

    def _resolve_tool_runtime_settings(self, node_data):
        manifest = self.plugin.manifest
        assert node_data.provider_id == f"{manifest['author']}/{manifest['name']}/nowline"

    def _create_tool_runtime(self, node_data):
        return SlimToolNodeRuntime(
            config=self.slim_client_config,
            plugin_id="nowline/nowline",
            provider="nowline",
            provider_id=node_data.provider_id,
            tool_name=node_data.tool_name,
            credentials={"base_url": self.turn.url, "token": self.turn.token},
            action_invoker=self.ask_plugin,
        )

    def ask_plugin(self, plugin_id, action, data):
        if action == "get_tool_runtime_parameters":
            return [yaml.safe_load((PLUGIN / f"tools/{data['tool']}.yaml").read_bytes())]
        try:
            return self.plugin.request(action, **data)
        except PluginError as error:
            raise ToolNodeError(str(error)) from error

    def create_node(self, node_config):
        request = self._node_request(node_config)
        usual = {"init_params": self.init_params, "runtime_state": self.runtime_state}
        if request.node_type == "llm":
            return LLMNode(
                request.node_id,
                LLMNodeData.model_validate(request.data_payload),
                model_instance=Model(self.turn.url),
                memory=Memory(self.turn.history),
                llm_file_saver=node_factory._TextOnlyFileSaver(),
                prompt_message_serializer=node_factory._PassthroughPromptMessageSerializer(),
                default_query_selector=("sys", "query"),
                **usual,
            )
        if request.node_type == "code":
            return CodeNode(
                request.node_id,
                CodeNodeData.model_validate(request.data_payload),
                code_executor=Sandbox(),
                code_limits=node_factory._code_limits(self.credentials.code),
                **usual,
            )
        return super().create_node(node_config)


def run(turn):
    Nodes.turn = turn
    plan = dsl.inspect(turn.export)
    assert plan.load_status == dsl.LoadStatus.LOADABLE, plan.load_reason
    config = plan.document.graph_config
    for node in config["nodes"]:
        if node["data"]["type"] == "llm":  # The user chooses it after the import.
            node["data"]["model"] |= {"provider": Model.provider, "name": Model.model_name}

    pool = importer._build_variable_pool(
        runtime_variables=plan.document.runtime_variables,
        root_node_id="start",
        run_context={"conversation_id": "chat-7"},
        start_inputs={"query": turn.query, "files": [], **turn.inputs},
    )
    state = RuntimeState(variable_pool=pool, start_at=time.time(), workflow_id="flow")
    parameters = InitParams(workflow_id="flow", graph_config=config, run_context={}, call_depth=0)
    nodes = Nodes(config, parameters, state, DslCredentials(), [])
    graph = Graph.init(graph_config=config, node_factory=nodes, root_node_id="start")

    # One worker, since the plugin is asked one thing at a time.
    events = list(Engine(graph=graph, runtime_state=state, workers=1).run())
    return {
        "answer": state.outputs["answer"],
        "succeeded": [one.node_id for one in events if isinstance(one, NodeRunSucceededEvent)],
    }


if __name__ == "__main__":
    with PluginProcess(sys.executable, PLUGIN) as Nodes.plugin:
        for line in sys.stdin:
            try:
                result = run(SimpleNamespace(**json.loads(line)))
            except Exception as error:
                result = {"error": repr(error)}
            print(json.dumps(result), flush=True)
