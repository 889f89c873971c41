package danger

const (
	publishes        = "publishes a package, an image or a release"
	unpublishes      = "withdraws a published package or release"
	deletesFromForge = "deletes from a code host"
	exposesRepo      = "changes who can see a repository"
)

var publishing = []sign{
	{harm: publishes, programs: "npm pnpm yarn bun deno jsr lerna changeset cargo poetry uv pdm hatch flit rye maturin vsce ovsx", words: "publish"},
	{harm: publishes, programs: "yarn dart flutter", words: "npm|pub publish"},
	{harm: publishes, programs: "twine cabal", words: "upload"},
	{harm: publishes, programs: "gem nuget helm oras choco " + containerTools + " " + composeTools, words: "push"},
	{harm: publishes, programs: containerTools, words: "image|manifest|compose push"},
	{harm: publishes, programs: containerTools, words: "** build|bake", with: "--push"},
	{harm: publishes, programs: "dotnet pod", words: "nuget|trunk push"},
	{harm: publishes, programs: "mvn mvnw", words: "** deploy|release:perform"},
	{harm: publishes, programs: "gradle gradlew sbt", words: "** publish|*:publish|publishsigned|publishplugins"},
	{harm: publishes, programs: "mix", words: "hex.publish"},
	{harm: publishes, programs: "goreleaser", words: "release", unless: "--snapshot|--skip-publish|--skip=*publish*"},
	{harm: publishes, programs: "semantic-release release-it", unless: "-d|--version"},
	{harm: publishes, programs: "gh glab", words: "release create", unless: "-d|--draft"},

	{harm: unpublishes, programs: "npm pnpm yarn", words: "unpublish|deprecate"},
	{harm: unpublishes, programs: "npm", words: "dist-tag|owner rm|remove"},
	{harm: unpublishes, programs: "cargo gem", words: "yank", unless: "--undo"},
	{harm: unpublishes, programs: "dotnet pod", words: "nuget|trunk delete"},
	{harm: unpublishes, programs: "nuget skopeo crane", words: "delete"},
	{harm: unpublishes, programs: "gh glab", words: "release delete*"},

	{harm: deletesFromForge, programs: "gh glab", words: "repo|issue|gist|project|run|codespace|label delete|*-delete"},
	{harm: deletesFromForge, programs: "gh", words: "cache delete", with: "-a|--all"},
	{harm: exposesRepo, programs: "gh", words: "repo edit", with: "--visibility"},
}
