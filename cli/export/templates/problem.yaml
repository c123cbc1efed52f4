name: "{{ problem.name }}"
uuid: {{ uuid }}
source: "{{ problem.source }}"
{% if problem.interactor %}
validation: custom interactive
{% else %}
validator_flags: case_sensitive
{% endif %}
