# One of nowline's templates with variables in place of Dify's memory. No turn is replayed, so the
# user's message may hold anything. The gateway adds the guard and the time.
# docs/memory.md says how to set it up.
kind: app
version: 0.3.1
app:
  name: Variables with nowline
  description: Answers by a template, and quotes the last conclusion with its age.
  mode: advanced-chat
  icon: 🕛
  icon_background: '#E0F2FE'
dependencies: []
workflow:
  features: {}
  conversation_variables: []
  environment_variables:
  - id: 6f0c3f0e-51c2-4b0b-9d0a-7f1f0a6b2c10
    name: template
    description: data_review or product_recommend
    selector: [env, template]
    value_type: string
    value: data_review
  - id: 6f0c3f0e-51c2-4b0b-9d0a-7f1f0a6b2c11
    name: preset
    description: One of the template's presets, such as purchasing for product_recommend
    selector: [env, preset]
    value_type: string
    value: ecommerce
  graph:
    edges:
    - {id: start-recall, type: custom, source: start, sourceHandle: 'source', target: recall, targetHandle: target}
    - {id: recall-template, type: custom, source: recall, sourceHandle: 'source', target: template, targetHandle: target}
    - {id: template-analyst, type: custom, source: template, sourceHandle: 'source', target: analyst, targetHandle: target}
    - {id: analyst-answer, type: custom, source: analyst, sourceHandle: 'source', target: answer, targetHandle: target}
    - {id: answer-conclude, type: custom, source: answer, sourceHandle: 'source', target: conclude, targetHandle: target}
    - {id: conclude-remember, type: custom, source: conclude, sourceHandle: 'source', target: remember, targetHandle: target}
    nodes:
    - id: start
      type: custom
      position: {x: 0, y: 0}
      data:
        type: start
        title: Start
        variables:
        - {variable: data, label: Data, type: paragraph, required: true, max_length: 20000, options: []}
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
    - id: template
      type: custom
      position: {x: 600, y: 0}
      data:
        type: tool
        title: Template
        provider_type: builtin
        provider_id: nowline/nowline/nowline
        provider_name: nowline/nowline/nowline
        tool_name: template
        tool_label: template
        tool_node_version: '2'
        tool_configurations:
          name: {type: mixed, value: '{{#env.template#}}'}
          preset: {type: mixed, value: '{{#env.preset#}}'}
          gateway: {type: constant, value: true}
        tool_parameters:
          question: {type: mixed, value: '{{#sys.query#}}'}
          data: {type: mixed, value: '{{#start.data#}}'}
          memory: {type: mixed, value: '{{#recall.text#}}'}
    - id: analyst
      type: custom
      position: {x: 900, y: 0}
      data:
        type: llm
        title: Analyst
        model: {provider: '', name: '', mode: chat, completion_params: {}}
        context: {enabled: false, variable_selector: []}
        vision: {enabled: false}
        prompt_template:
        - {role: system, text: '{{#template.system#}}'}
        - {role: user, text: '{{#template.user#}}'}
    - id: answer
      type: custom
      position: {x: 1200, y: 0}
      data:
        type: answer
        title: Answer
        answer: '{{#analyst.text#}}'
        variables: []
    - id: conclude
      type: custom
      position: {x: 1500, y: 0}
      data:
        type: code
        title: Conclusion
        code_language: python3
        variables:
        - {variable: answer, value_selector: [analyst, text]}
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
      position: {x: 1800, y: 0}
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
          last_key_conclusion: {type: mixed, value: '{{#conclude.conclusion#}}'}
        # A refused conclusion must not fail a turn that has been answered.
        error_strategy: default-value
        default_value:
        - {key: text, type: string, value: ''}
