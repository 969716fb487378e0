# One of nowline's templates with Dify's memory. The gateway adds the guard and the time.
# docs/memory.md says how to set it up.
kind: app
version: 0.3.1
app:
  name: Template with nowline
  description: Answers by a template, with the earlier turns beside their dates.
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
    - {id: start-template, type: custom, source: start, sourceHandle: 'source', target: template, targetHandle: target}
    - {id: template-analyst, type: custom, source: template, sourceHandle: 'source', target: analyst, targetHandle: target}
    - {id: analyst-answer, type: custom, source: analyst, sourceHandle: 'source', target: answer, targetHandle: target}
    nodes:
    - id: start
      type: custom
      position: {x: 0, y: 0}
      data:
        type: start
        title: Start
        variables:
        - {variable: data, label: Data, type: paragraph, required: true, max_length: 20000, options: []}
    - id: template
      type: custom
      position: {x: 300, y: 0}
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
        tool_parameters: {}
    - id: analyst
      type: custom
      position: {x: 600, y: 0}
      data:
        type: llm
        title: Analyst
        model: {provider: '', name: '', mode: chat, completion_params: {}}
        context: {enabled: false, variable_selector: []}
        vision: {enabled: false}
        prompt_template:
        - role: system
          # The start form is filled in once for a conversation, so this prompt stays the same.
          text: |
            {{#template.system#}}

            Data: {{#start.data#}}
        memory:
          window: {enabled: true, size: 50}
          # Dify replays the query alone. With more here, the ledger would not know the turn again.
          query_prompt_template: '{{#sys.query#}}'
    - id: answer
      type: custom
      position: {x: 900, y: 0}
      data:
        type: answer
        title: Answer
        answer: '{{#analyst.text#}}'
        variables: []
