/** ChatML, with tool calls in the form that SmolLM2 writes them. Ollama offers tools only through a template. */
const TEMPLATE = `{{- range .Messages }}
{{- if eq .Role "system" }}<|im_start|>system
{{ .Content }}
{{- if $.Tools }}

You have access to the following tools:
<tools>{{ range $.Tools }}
{{ json .Function }}{{ end }}
</tools>

Answer with a tool call and no other text. These are all the calls that there are:{{ range $.Tools }}
<tool_call>[{"name": "{{ .Function.Name }}", "arguments": { {{- range $i, $name := .Function.Parameters.Required }}{{ if $i }}, {{ end }}"{{ $name }}": ...{{ end -}} }}]</tool_call>{{ end }}
{{- end }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ else }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
`;

/** Makes a small real chat model available in a server from `startOllama`, and resolves to its name. */
export function importChatModel(ollama, size = '360M') {
  const modelfile = [
    `TEMPLATE """${TEMPLATE}"""`,
    'PARAMETER stop "<|im_end|>"',
    // A blank line marks the start of degenerate output.
    'PARAMETER stop """\n\n"""',
    // More threads wait for each other by spinning, which is far slower on a busy machine.
    'PARAMETER num_thread 1',
  ].join('\n');
  return ollama.importModel(`smollm2-${size.toLowerCase()}`, `HuggingFaceTB/SmolLM2-${size}-Instruct`, {
    modelfile,
    // The precision of Ollama's own smollm2:1.7b.
    createArgs: size === '1.7B' ? ['--quantize', 'q8_0'] : [],
  });
}
