package mask

import (
	"regexp"
	"strings"
)

// This file is all that masking keeps. Whatever an adapter reads or compares has
// to be here, or a masked recording replays differently from a full one.

// Fields whose values are kept, if they are of the expected form.
const (
	// namingFields name a kind of thing, and may name a new one in known words.
	namingFields = `type subtype event kind status source trigger notification_type entrypoint nameSource toolDenialKind
		permission_mode permissionMode commandMode unknown`
	enumeratedFields = `tool_name toolName tool name permission action agent_type behavior destination mode model role reason
		error waitingFor stop_reason stopReason originator phase operation level thread_source approvals_reviewer promptSource`
	versionFields = `version cli_version cursor_version`
	timeFields    = `timestamp startedAt updatedAt statusUpdatedAt nameSince started_at completed_at`
	countFields   = `input_tokens output_tokens cache_creation_input_tokens cache_read_input_tokens cached_input_tokens total_tokens
		reasoning_output_tokens model_context_window preTokens postTokens generation`
)

// dataFields have what a person, a model or a tool wrote.
const dataFields = `tool_input toolArgs tool_response toolUseResult input output arguments metadata answers annotations questions
	prompt_response llm_request llm_response snapshot changes`

// otherFields are kept as names. Their text and numbers are masked.
const otherFields = `
	hook_event_name session_id session_title transcript_path cwd agent_id tool_use_id prompt prompt_id turn_id message text
	last_assistant_message error_details background_tasks stop_hook_active duration_ms permission_suggestions rules ruleContent
	directories details title command filePath fileDiff serverName urls recoverable workspace_roots
	initialPrompt initial_prompt mcp_context server_name own forkedFrom planContent
	session subagent id call request failed elsewhere patterns resources always save diff files patch patchText

	pid sessionId procStart jobId parkedJobId pidDomain spare tmux

	uuid parentUuid gitBranch agentId isSidechain isMeta isCompactSummary isApiErrorMessage aiTitle customTitle lastPrompt origin
	attachment compactMetadata permissionDecision content is_error usage iterations thinking
	payload info item call_id last_agent_message last_token_usage total_token_usage
	codex_error_info review_output overall_explanation findings answer
	structuredPatch oldStart oldLines newStart newLines lines success task taskId subject todos step
	rate_limits limit_id primary secondary window_minutes used_percent resets_at
	unified_diff move_path exit_code thread_spawn parent_thread_id

	description file_path notebook_path path filepath dir_path workdir old_string new_string replace_all edits oldString newString
	pattern query url skill plan question header options label multiSelect script scriptPath ws edit_mode cell_id new_source
	timeout run_in_background subagent_type chars cmd stdout stderr`

const events = `
	SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied
	Notification Elicitation ElicitationResult Stop StopFailure SubagentStart SubagentStop PreCompact PostCompact TeammateIdle Interrupt Setup
	BeforeAgent AfterAgent BeforeTool AfterTool BeforeModel AfterModel BeforeToolSelection PreCompress
	sessionStart sessionEnd userPromptSubmitted notification postToolUse postToolUseFailure agentStop errorOccurred stop
	ErrorOccurred preToolUse permissionRequest preCompact subagentStart subagentStop userPromptTransformed`

const tools = `
	Agent Artifact AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode
	ExitWorktree Glob Grep KillShell LS LSP ListMcpResourcesTool Monitor MultiEdit NotebookEdit PowerShell PushNotification Read
	ReadMcpResourceTool RemoteTrigger ScheduleWakeup SendMessage Skill SlashCommand StructuredOutput Task TaskCreate TaskGet
	TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write
	apply_patch shell_command exec_command write_stdin request_user_input request_permissions update_plan
	request_user_input_async view_image wait web_search tool_search spawn_agent send_input send_message followup_task wait_agent
	list_agents resume_agent close_agent list_mcp_resource_templates get_goal create_goal update_goal
	run_shell_command ask_user exit_plan_mode read_file write_file replace enter_plan_mode read_many_files list_directory
	grep_search search_file_content web_fetch google_web_search write_todos save_memory activate_skill invoke_agent complete_task
	get_internal_docs update_topic list_mcp_resources read_mcp_resource list_background_processes read_background_output
	tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize
	list patch multiedit batch subagent websearch codesearch todowrite todoread skill lsp execute invalid
	bash shell edit read write glob grep task webfetch question plan_exit external_directory`

const values = `
	startup resume clear compact fork exit logout other prompt_input_exit auto manual
	default acceptEdits plan dontAsk bypassPermissions allow deny ask addRules addDirectories setMode
	session localSettings projectSettings userSettings general-purpose Explore Plan
	permission_prompt idle_prompt elicitation_dialog elicitation_url_dialog elicitation_complete elicitation_response agent_needs_input
	ToolPermission exec mcp info subagent workflow teammate monitor running pending completed
	rate_limit overloaded server_error authentication_failed billing_error invalid_request max_output_tokens unknown
	sdk loop_wakeup schedule_wakeup poll_event auth_success agent_completed bypass_permissions_disabled stopped killed
	start prompt working done failed interrupted end tool_start tool_end answered waiting retry
	sandbox_expansion new complete abort timeout user_exit shell_completed shell_detached_completed agent_idle

	busy idle interactive bg daemon daemon-worker cli sdk-cli sdk-ts sdk-py claude-vscode claude-desktop derived

	user assistant system attachment ai-title custom-title last-prompt permission-mode agent-color agent-name agent-setting
	continued-in file-history-snapshot mode pr-link progress queue-operation summary tag worktree-state
	text thinking tool_use tool_result message compact_boundary stop_hook_summary turn_duration queued_command task-notification
	human peer hook automode-blocked automode-unavailable automode-parsing-error user-rejected user_reject user_temporary user_permanent end_turn <synthetic>
	session_meta turn_context event_msg response_item task_started task_complete turn_aborted token_count function_call
	function_call_output custom_tool_call custom_tool_call_output user_message agent_message item_completed compacted error
	world_state token_usage_record inter_agent_communication inter_agent_communication_metadata agent_reasoning agent_reasoning_raw_content
	entered_review_mode exited_review_mode context_compacted patch_apply_end exec_command_end mcp_tool_call_end web_search_end
	image_generation_end sub_agent_activity thread_goal_updated thread_name_updated thread_rolled_back thread_settings_applied
	reasoning local_shell_call tool_search_call tool_search_output web_search_call image_generation_call compaction context_compaction
	local_command UserMessage AgentMessage FileChange add create update deleted`

// spacedValues are the values of more than one word.
var spacedValues = []string{"permission prompt", "input needed", "sandbox request", "worker request", "dialog open"}

// newWords are likely in the names that agents have yet to use.
const newWords = `added blocked cancelled changed closed config created deleted denied expired finished new opened paused
	queued ready removed resumed retry review stopped suspended timeout updated`

// arguments are the flags and subcommands that say how an agent runs.
const arguments = `-- -p -cp -pc --print --prompt --permission-prompt-tool --parent-session-id --agent-id --team-name --session-id
	--resume --continue --fork-session --permission-mode --acp --experimental-acp --listen attach exec run app-server mcp-server`

// openings are the agents' own words at the start of a text. The longer of two that begin alike comes first.
var openings = []string{
	"mcp__", "toolu_", "call_", "unix://", "ws://", "New session - ", "[no response text]",
	"[Request interrupted by user]", "[Request interrupted by user for tool use]", "Stop hook feedback:",
	"The user doesn't want to proceed with this tool use.", "The user doesn’t want to proceed with this tool use.",
	"The user doesn't want to take this action right now.", "The user doesn’t want to take this action right now.",
	"Permission for this tool use was denied. The tool use was rejected", "Tool permission request failed",
	"The user sent this message through agenttui:", "Another Claude session sent a message", "[SYSTEM NOTIFICATION", apiError,
}

const apiError = "API Error: "

// tagWords make up the names of the tags in which an agent wraps what no person typed.
const tagWords = `system reminder ide command name message args local bash input stdout stderr caveat persisted output tool use error
	agent cross session teammate task notification channel hook context skill script prompt send user question reply`

var noticePhrases = []string{"needs your permission", "waiting for your input"}

// agentFolders are the parts of a path that an agent chose.
var agentFolders = []string{".codex", ".codex/memories", ".codex/memories_v2"}

type set map[string]bool

func setOf(lists ...string) set {
	s := set{}
	for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
		s[word] = true
	}
	return s
}

// vocabulary is the lists above, ready for use. It is built on demand, since every hook pays for a package's init.
type vocabulary struct {
	fields, dataFields, namingFields, enumeratedFields, versionFields, timeFields, countFields set
	events, values, arguments, words, tagWords                                                 set

	// newEvent is a name in camel case, of a few words with no digit. The agent's makers chose it, and no user did.
	newEvent                          *regexp.Regexp
	name, word, tag, version, rollout *regexp.Regexp
}

func newVocabulary() vocabulary {
	v := vocabulary{
		fields:     setOf(namingFields, enumeratedFields, versionFields, timeFields, countFields, dataFields, otherFields),
		dataFields: setOf(dataFields), namingFields: setOf(namingFields), enumeratedFields: setOf(enumeratedFields),
		versionFields: setOf(versionFields), timeFields: setOf(timeFields), countFields: setOf(countFields),
		events: setOf(events), values: setOf(tools, values), arguments: setOf(arguments), tagWords: setOf(tagWords),

		newEvent: regexp.MustCompile(`^([a-z]{2,14})?([A-Z][a-z]{2,13}){1,5}$`),
		name:     regexp.MustCompile(`^[A-Za-z]+([-_.][A-Za-z]+)*$`),
		word:     regexp.MustCompile(`[A-Z][a-z]*|[a-z]+`),
		tag:      regexp.MustCompile(`^<([a-z]+(?:[-_][a-z]+){0,4})[\s/>]`),
		rollout:  regexp.MustCompile(`/rollout-([\dT-]{20})([\da-f-]{36})[^/]*\.jsonl$`),
		version:  regexp.MustCompile(`^\d{1,4}\.\d{1,3}\.\d{1,4}(-(alpha|beta|rc|preview)\.?\d{1,3})?$`),
	}
	for _, value := range spacedValues {
		v.values[value] = true
	}
	v.words = setOf(newWords, strings.ToLower(strings.Join(v.word.FindAllString(events+values, -1), " ")))
	return v
}
