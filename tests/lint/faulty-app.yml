app: {mode: advanced-chat, name: Faulty}
kind: app
workflow:
  conversation_variables:
  - {name: current_time, value_type: string}
  - {name: summary, value_type: string}
  graph:
    nodes:
    - id: '1'
      data:
        title: Clock
        type: tool
        tool_name: current_time
        tool_configurations:
          timezone: {type: constant, value: UTC}
    - id: '2'
      data:
        title: Shanghai clock
        type: tool
        tool_name: current_time
        tool_configurations: {timezone: Asia/Shanghai}
    - id: '3'
      data:
        title: Summary
        type: template-transform
        variables:
        - {variable: when, value_selector: ['2', text]}
    - id: '4'
      data:
        title: Analyst
        type: llm
        memory: {window: {enabled: true, size: 50}}
        prompt_template:
        - {role: system, text: 'You analyse sales. {{#1.text#}}'}
    - id: '5'
      data:
        title: Save
        type: assigner
        version: '2'
        items:
        - {variable_selector: [conversation, summary], value: ['3', output]}
        - {variable_selector: [conversation, summary], value: [sys, query]}
    - id: '6'
      data:
        title: Old save
        type: assigner
        assigned_variable_selector: [conversation, current_time]
        input_variable_selector: [sys, timestamp]
