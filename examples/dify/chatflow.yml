# A two-branch chat flow that recalls before the branch, and checks and remembers after the answer.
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
  environment_variables: []
  graph:
    edges:
    - {id: start-recall, type: custom, source: start, sourceHandle: 'source', target: recall, targetHandle: target}
    - {id: recall-intent, type: custom, source: recall, sourceHandle: 'source', target: intent, targetHandle: target}
    - {id: intent-topic, type: custom, source: intent, sourceHandle: 'source', target: topic, targetHandle: target}
    - {id: topic-branch, type: custom, source: topic, sourceHandle: 'source', target: branch, targetHandle: target}
    - {id: branch-recommend, type: custom, source: branch, sourceHandle: 'true', target: recommend, targetHandle: target}
    - {id: branch-review, type: custom, source: branch, sourceHandle: 'false', target: review, targetHandle: target}
    - {id: recommend-reply, type: custom, source: recommend, sourceHandle: 'source', target: reply, targetHandle: target}
    - {id: review-reply, type: custom, source: review, sourceHandle: 'source', target: reply, targetHandle: target}
    - {id: reply-answer, type: custom, source: reply, sourceHandle: 'source', target: answer, targetHandle: target}
    - {id: answer-check, type: custom, source: answer, sourceHandle: 'source', target: check, targetHandle: target}
    - {id: check-sound, type: custom, source: check, sourceHandle: 'source', target: sound, targetHandle: target}
    - {id: sound-conclude, type: custom, source: sound, sourceHandle: 'true', target: conclude, targetHandle: target}
    - {id: conclude-remember, type: custom, source: conclude, sourceHandle: 'source', target: remember, targetHandle: target}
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
        provider_type: builtin
        provider_id: nowline/nowline/nowline
        provider_name: nowline/nowline/nowline
        tool_name: recall
        tool_label: recall
        tool_node_version: '2'
        tool_configurations:
          conversation: {type: mixed, value: '{{#sys.conversation_id#}}'}
        tool_parameters: {}
    - id: intent
      type: custom
      position: {x: 600, y: 0}
      data:
        type: tool
        title: Intent
        provider_type: builtin
        provider_id: nowline/nowline/nowline
        provider_name: nowline/nowline/nowline
        tool_name: intent
        tool_label: intent
        tool_node_version: '2'
        tool_configurations: {}
        tool_parameters:
          text: {type: mixed, value: '{{#sys.query#}}'}
    - id: topic
      type: custom
      position: {x: 900, y: 0}
      data:
        type: code
        title: Topic
        code_language: python3
        variables:
        - {variable: asked, value_selector: [intent, intent]}
        - {variable: earlier, value_selector: [recall, last_intent]}
        outputs:
          intent: {type: string, children: null}
        code: |
          def main(asked, earlier):
              # A follow-up stays in its branch, whose system prompt the provider has cached.
              has_topic = asked in ("data_review", "product_recommend")
              return {"intent": asked if has_topic else earlier or asked}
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
          - {id: wants-advice, varType: string, variable_selector: [topic, intent], comparison_operator: is, value: product_recommend}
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
    - id: check
      type: custom
      position: {x: 2400, y: 0}
      data:
        type: tool
        title: Check
        provider_type: builtin
        provider_id: nowline/nowline/nowline
        provider_name: nowline/nowline/nowline
        tool_name: check
        tool_label: check
        tool_node_version: '2'
        tool_configurations:
          conversation: {type: mixed, value: '{{#sys.conversation_id#}}'}
        tool_parameters:
          text: {type: mixed, value: '{{#reply.output#}}'}
          question: {type: mixed, value: '{{#sys.query#}}'}
    # An answer with a wrong date, or one that repeats a stale conclusion, must not be stored as fresh.
    - id: sound
      type: custom
      position: {x: 2700, y: 0}
      data:
        type: if-else
        title: No findings?
        cases:
        - id: 'true'
          case_id: 'true'
          logical_operator: and
          conditions:
          - {id: no-findings, varType: string, variable_selector: [check, text], comparison_operator: empty, value: ''}
    - id: conclude
      type: custom
      position: {x: 3000, y: 0}
      data:
        type: code
        title: Conclusion
        code_language: python3
        variables:
        - {variable: answer, value_selector: [reply, output]}
        outputs:
          conclusion: {type: string, children: null}
        code: |
          def main(answer):
              # A reasoning model's text begins with its thoughts.
              lines = answer.rpartition("</think>")[2].partition("<think>")[0].splitlines()
              said = (line.strip() for line in lines if line.strip() and not line.startswith("#"))
              return {"conclusion": next(said, "")}
    - id: remember
      type: custom
      position: {x: 3300, y: 0}
      data:
        type: tool
        title: Remember
        provider_type: builtin
        provider_id: nowline/nowline/nowline
        provider_name: nowline/nowline/nowline
        tool_name: remember
        tool_label: remember
        tool_node_version: '2'
        tool_configurations:
          conversation: {type: mixed, value: '{{#sys.conversation_id#}}'}
        tool_parameters:
          last_intent: {type: mixed, value: '{{#topic.intent#}}'}
          last_key_conclusion: {type: mixed, value: '{{#conclude.conclusion#}}'}
        # A refused conclusion must not fail a turn that has been answered.
        error_strategy: default-value
        default_value:
        - {key: text, type: string, value: ''}
