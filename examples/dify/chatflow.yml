# A two-branch chat flow that recalls before the branch and remembers after the answer.
# docs/memory.md says how to set it up.
kind: app
version: 0.3.1
app:
  name: Shop analyst with nowline
  description: Reviews figures or recommends products, and never mistakes yesterday for today.
  mode: advanced-chat
  icon: 🕛
  icon_background: '#E0F2FE'
dependencies: []
workflow:
  features: {}
  conversation_variables: []
  environment_variables:
  - id: 6f0c3f0e-51c2-4b0b-9d0a-7f1f0a6b2c11
    name: time_zone
    description: The users' zone
    selector: [env, time_zone]
    value_type: string
    value: Asia/Shanghai
  graph:
    edges:
    - {id: start-recall, type: custom, source: start, sourceHandle: 'source', target: recall, targetHandle: target}
    - {id: recall-intent, type: custom, source: recall, sourceHandle: 'source', target: intent, targetHandle: target}
    - {id: intent-unpack, type: custom, source: intent, sourceHandle: 'source', target: unpack, targetHandle: target}
    - {id: unpack-branch, type: custom, source: unpack, sourceHandle: 'source', target: branch, targetHandle: target}
    - {id: branch-recommend, type: custom, source: branch, sourceHandle: 'true', target: recommend, targetHandle: target}
    - {id: branch-review, type: custom, source: branch, sourceHandle: 'false', target: review, targetHandle: target}
    - {id: recommend-reply, type: custom, source: recommend, sourceHandle: 'source', target: reply, targetHandle: target}
    - {id: review-reply, type: custom, source: review, sourceHandle: 'source', target: reply, targetHandle: target}
    - {id: reply-answer, type: custom, source: reply, sourceHandle: 'source', target: answer, targetHandle: target}
    - {id: answer-pack, type: custom, source: answer, sourceHandle: 'source', target: pack, targetHandle: target}
    - {id: pack-remember, type: custom, source: pack, sourceHandle: 'source', target: remember, targetHandle: target}
    nodes:
    - id: start
      type: custom
      position: {x: 0, y: 0}
      data:
        type: start
        title: Start
        variables: []
    - id: recall
      type: custom
      position: {x: 300, y: 0}
      data:
        type: tool
        title: Recall
        provider_type: api
        provider_id: nowline
        provider_name: nowline
        tool_name: recall
        tool_label: recall
        tool_configurations: {}
        tool_parameters:
          conversation: {type: mixed, value: '{{#sys.conversation_id#}}'}
          time_zone: {type: mixed, value: '{{#env.time_zone#}}'}
    - id: intent
      type: custom
      position: {x: 600, y: 0}
      data:
        type: tool
        title: Intent
        provider_type: api
        provider_id: nowline
        provider_name: nowline
        tool_name: intent
        tool_label: intent
        tool_configurations: {}
        tool_parameters:
          text: {type: mixed, value: '{{#sys.query#}}'}
    - id: unpack
      type: custom
      position: {x: 900, y: 0}
      data:
        type: code
        title: Unpack
        code_language: python3
        variables:
        - {variable: recalled, value_selector: [recall, text]}
        - {variable: sorted_as, value_selector: [intent, text]}
        outputs:
          memory: {type: string, children: null}
          intent: {type: string, children: null}
        code: |
          import json
          import re

          def main(recalled, sorted_as):
              saved = json.loads(recalled)
              # This goes in the system prompt, where any change costs the cache. So it has no time of
              # day, and today's conclusion is left to the replayed turns.
              is_stale = any(one["stale"] for one in saved["values"].values())
              memory = re.sub(r"(updated_at [^)]*) \d\d:\d\d", r"\1", saved["prompt"]) if is_stale else ""
              return {"memory": memory, "intent": json.loads(sorted_as)["intent"]}
    - id: branch
      type: custom
      position: {x: 1200, y: 0}
      data:
        type: if-else
        title: Recommendation?
        cases:
        - id: 'true'
          case_id: 'true'
          logical_operator: and
          conditions:
          - id: wants-advice
            varType: string
            variable_selector: [unpack, intent]
            comparison_operator: is
            value: product_recommend
    - id: recommend
      type: custom
      position: {x: 1500, y: -150}
      data:
        type: llm
        title: Recommend
        model: {provider: '', name: '', mode: chat, completion_params: {}}
        context: {enabled: false, variable_selector: []}
        vision: {enabled: false}
        prompt_template:
        - role: system
          text: |
            Dates in earlier turns are not today.
            You are a shop's strategist. Say what to stock for the next one to three weeks.
            Begin with a conclusion of one sentence on a line of its own, with no concrete date in it.
            {{#unpack.memory#}}
        memory:
          window: {enabled: true, size: 50}
          # Dify replays the query alone. With more here, the ledger would not know the turn again.
          query_prompt_template: '{{#sys.query#}}'
    - id: review
      type: custom
      position: {x: 1500, y: 150}
      data:
        type: llm
        title: Review
        model: {provider: '', name: '', mode: chat, completion_params: {}}
        context: {enabled: false, variable_selector: []}
        vision: {enabled: false}
        prompt_template:
        - role: system
          text: |
            Dates in earlier turns are not today.
            You lead operations for a shop. Draw no conclusion without a baseline.
            Begin with a conclusion of one sentence on a line of its own, with no concrete date in it.
            {{#unpack.memory#}}
        memory:
          window: {enabled: true, size: 50}
          # Dify replays the query alone. With more here, the ledger would not know the turn again.
          query_prompt_template: '{{#sys.query#}}'
    - id: reply
      type: custom
      position: {x: 1800, y: 0}
      data:
        type: variable-aggregator
        title: Reply
        output_type: string
        variables:
        - [recommend, text]
        - [review, text]
    - id: answer
      type: custom
      position: {x: 2100, y: 0}
      data:
        type: answer
        title: Answer
        answer: '{{#reply.output#}}'
        variables: []
    - id: pack
      type: custom
      position: {x: 2400, y: 0}
      data:
        type: code
        title: Pack
        code_language: python3
        variables:
        - {variable: answer, value_selector: [reply, output]}
        - {variable: intent, value_selector: [unpack, intent]}
        outputs:
          values: {type: string, children: null}
        code: |
          import json

          def main(answer, intent):
              # A reasoning model's text begins with its thoughts.
              conclusion = answer.rpartition("</think>")[2].partition("<think>")[0].strip().split("\n")[0]
              return {"values": json.dumps({"last_intent": intent, "last_key_conclusion": conclusion})}
    - id: remember
      type: custom
      position: {x: 2700, y: 0}
      data:
        type: tool
        title: Remember
        provider_type: api
        provider_id: nowline
        provider_name: nowline
        tool_name: remember
        tool_label: remember
        tool_configurations: {}
        tool_parameters:
          conversation: {type: mixed, value: '{{#sys.conversation_id#}}'}
          values: {type: mixed, value: '{{#pack.values#}}'}
          time_zone: {type: mixed, value: '{{#env.time_zone#}}'}
        # A refused conclusion must not fail a turn that has been answered.
        error_strategy: default-value
        default_value:
        - {key: text, type: string, value: ''}
