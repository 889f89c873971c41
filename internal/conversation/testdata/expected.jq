# What a recorded transcript holds, worked out without the code under test. See captures_test.go.
def text: if type == "string" then . else map(.text // empty) | join("\n") end;
def inside($tag): capture("<\($tag)>(?<in>.*)</\($tag)>"; "m").in;
def trimmed: sub("^\\s+"; "") | sub("\\s+$"; "");

def claude:
  (map(select(.type == "assistant")) | map(.message)) as $replies
  | ($replies | map(select(.model != "<synthetic>"))) as $real
  | ($real | group_by(.id) | map(last.usage)) as $usage
  | [.[] | select(.type == "user") | .message.content | arrays | .[] | select(.type == "tool_result")] as $results
  | {
    prompts: [
      .[] | select(.type == "user" and (.isMeta or .isCompactSummary | not)) | .message.content | text
      | select(test("^($|\\[Request interrupted|<local-command)") | not)
      | if startswith("<command-") then inside("command-name") + " " + inside("command-args") else . end | trimmed | .[:40]
    ],
    replies: [$replies[].content[] | select(.type == "text")] | length,
    calls: [
      $replies[].content[] | select(.type == "tool_use") | . as $call
      | ($results | map(select(.tool_use_id == $call.id))[0]) as $result
      | .name + " " + (
        if $result == null then "" elif $result.is_error | not then "ran"
        elif $result.content | startswith("The user doesn't want") then "refused" else "error" end)
    ],
    added: [.[].toolUseResult | objects | (.structuredPatch[]?.lines[] | select(startswith("+"))), (select(.type == "create").content | rtrimstr("\n") | split("\n")[])] | length,
    removed: [.[].toolUseResult | objects | .structuredPatch[]?.lines[] | select(startswith("-"))] | length,
    usage: {
      model: $real[-1].model,
      input_tokens: $usage | map(.input_tokens + .cache_creation_input_tokens + .cache_read_input_tokens) | add,
      cached_tokens: $usage | map(.cache_read_input_tokens) | add,
      output_tokens: $usage | map(.output_tokens) | add
    }
  };

def codex:
  map(.payload) as $all
  | {
    prompts: [$all[] | (select(.type == "user_message").message), (select(.item.type == "UserMessage").item.content | text) | trimmed | .[:40]],
    replies: $all | map(select(.type == "agent_message" or .item.type == "AgentMessage")) | length,
    calls: [
      $all[] | select(.type == "function_call" or .type == "custom_tool_call") | . as $call
      | ($all | map(select(.call_id == $call.call_id and .output))[0].output) as $output
      | (if .name | startswith("exec") then "Bash" else .name end) + " " + (
        if $output == null then "" elif $output | text | test("code:? 0") then "ran" else "error" end)
    ],
    added: [$all[].changes[]?.content | rtrimstr("\n") | split("\n")[]] | length,
    removed: 0,
    usage: ([$all[].info.total_token_usage // empty][-1]
      | {model: [$all[].model // empty][-1], input_tokens, cached_tokens: .cached_input_tokens, output_tokens})
  };

# A recording of the stream has the same entries, each in a wrapper.
map(if .seq then .message else . end) | {($name): (if .[0].payload then codex else claude end)}
