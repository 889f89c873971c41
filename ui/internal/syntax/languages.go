package syntax

import "github.com/alecthomas/chroma/v2"

const (
	cKeywords = `break case const continue default do else enum extern for goto if inline return sizeof static struct
		switch typedef union volatile while `
	classKeywords = `abstract break case catch class continue default do else enum final finally for if import interface
		private protected public return static super switch this throw try while `
	shellKeywords = `case do done elif else esac exit export fi for function if in local return set source then trap unset until while`
)

// languages holds only constants, so it costs nothing when the program starts.
var languages = []*description{
	{
		names: "golang", extensions: "go", files: "go.mod go.work", traits: code, marks: "/\"'`",
		rules: []rule{{chroma.Comment, slashComments}, {chroma.String, doubleQuoted + "|" + character + "|" + backquoted}},
		keywords: `break case chan const continue default defer else fallthrough for func go goto if import interface map
			package range return select struct switch type var`,
		types: `any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string
			uint uint8 uint16 uint32 uint64 uintptr`,
		constants: "true false nil iota",
	},
	{
		names: "javascript typescript node", extensions: "js jsx mjs cjs ts tsx mts cts", traits: code, marks: "/\"'`@",
		rules: []rule{
			{chroma.Comment, slashComments},
			{chroma.String, quoted + "|" + backquoted + `|(?<=[(=,:] ?)/(?![ >])(?>[^/\\\n]+|\\.)+/[a-z]*`},
			{chroma.NameAttribute, annotation},
		},
		keywords: classKeywords + `as async await const declare delete export extends from function implements in instanceof
			keyof let namespace new of readonly satisfies type typeof var yield`,
		types:     "any bigint boolean never number object string symbol unknown void",
		constants: "true false null undefined NaN Infinity",
	},
	{
		names: "python python3 starlark", extensions: "py pyi bzl", traits: code, marks: `#"'@`,
		rules: []rule{{chroma.Comment, hashComment}, {chroma.String, tripleQuoted + "|" + quoted}, {chroma.NameAttribute, annotation}},
		keywords: `and as assert async await break case class continue def del elif else except finally for from global if
			import in is lambda nonlocal not or pass raise return try while with yield`,
		types:     "bool bytes cls dict float int list object self set str tuple",
		constants: "True False None",
	},
	{
		names: "rust", extensions: "rs", traits: code, marks: `/"'#`,
		rules: []rule{
			{chroma.Comment, slashComments},
			{chroma.String, `(?<=r)(#+)"[\s\S]*?(?:"\1|\z)|` + doubleQuoted + "|" + character},
			{chroma.NameAttribute, `#!?\[.*|'\w+`},
		},
		keywords: `as async await break const continue crate dyn else enum extern fn for if impl in let loop match mod move
			mut pub ref return self static struct super trait type unsafe use where while`,
		types:     "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize Box Option Result Self String Vec",
		constants: "true false None Some Ok Err",
	},
	{
		names: "c++ objc", extensions: "c h cc cpp cxx hh hpp hxx cu m mm", traits: code, marks: `/"'#<`,
		rules: []rule{
			{chroma.Comment, slashComments},
			{chroma.String, doubleQuoted + "|" + character + `|(?<=include )<[\w./]+>`},
			{chroma.Keyword, `# *[a-z]+`},
		},
		keywords: cKeywords + `catch class constexpr delete explicit friend namespace new noexcept operator override private
			protected public template this throw try typename using virtual`,
		types: `auto bool char double float int long short signed size_t unsigned void int8_t int16_t int32_t int64_t
			uint8_t uint16_t uint32_t uint64_t`,
		constants: "true false NULL nullptr",
	},
	{
		names: "groovy", extensions: "java gradle dart", traits: code, marks: `/"'@`,
		rules:     []rule{{chroma.Comment, slashComments}, {chroma.String, tripleQuoted + "|" + quoted}, {chroma.NameAttribute, annotation}},
		keywords:  classKeywords + "assert const extends implements instanceof new package record sealed synchronized throws var volatile",
		types:     "boolean byte char double float int long short void String",
		constants: "true false null",
	},
	{
		names: "kotlin", extensions: "kt kts scala", traits: code, marks: `/"'@`,
		rules: []rule{{chroma.Comment, slashComments}, {chroma.String, tripleQuoted + "|" + quoted}, {chroma.NameAttribute, annotation}},
		keywords: classKeywords + `as by companion const data def extends fun in init internal is lateinit object open override
			package sealed suspend typealias val var when`,
		types:     "Any Boolean Byte Char Double Float Int Long String Unit",
		constants: "true false null",
	},
	{
		names: "csharp c#", extensions: "cs", traits: code, marks: `/"'`,
		rules: []rule{{chroma.Comment, slashComments}, {chroma.String, tripleQuoted + `|(?<=@)"[^"\n]*"|` + doubleQuoted + "|" + character}},
		keywords: classKeywords + `as async await base const foreach get in init internal is lock namespace new out override
			partial readonly record ref sealed set struct typeof using var virtual where yield`,
		types:     "bool byte char decimal double float int long object short string uint ulong void",
		constants: "true false null",
	},
	{
		extensions: "swift", traits: code, marks: `/"@`,
		rules: []rule{{chroma.Comment, slashComments}, {chroma.String, tripleQuoted + "|" + doubleQuoted}, {chroma.NameAttribute, annotation}},
		keywords: classKeywords + `actor as async await defer extension fileprivate func guard in init inout is let mutating
			override protocol self some struct throws typealias var weak where`,
		types:     "Any Bool Character Double Float Int Self String Void",
		constants: "true false nil",
	},
	{
		extensions: "php", traits: code, marks: `/"'$`,
		rules:     []rule{{chroma.Comment, slashComments}, {chroma.String, quoted}, {chroma.NameVariable, dollarName}},
		keywords:  classKeywords + "as const echo elseif extends fn foreach function implements match namespace new readonly trait use",
		types:     "array bool float int mixed string void",
		constants: "true false null",
	},
	{
		names: "ruby", extensions: "rb rake gemspec", files: "gemfile rakefile", traits: code, marks: `#"'@:`,
		rules: []rule{
			{chroma.Comment, hashComment}, {chroma.String, quoted},
			{chroma.NameVariable, `@@?\w+`}, {chroma.KeywordConstant, `(?<![:\w]):\w+`},
		},
		keywords: `and begin break case class def do else elsif end ensure for if in include module next not or private raise
			require rescue return self super then unless until when while yield`,
		constants: "true false nil",
	},
	{
		names: "shell console", extensions: "sh bash zsh env", files: ".bashrc .zshrc .profile .envrc", traits: dashes, marks: `#"'$ `,
		rules: []rule{
			{chroma.Comment, spacedHashComment}, {chroma.String, `(?<!\\)(?:` + doubleQuoted + `|'[^'\n]*')`},
			{chroma.NameVariable, dollarName + `| --?\w[\w-]*`},
		},
		keywords: shellKeywords,
	},
	{
		names: "postgres postgresql mysql sqlite psql", extensions: "sql", traits: code | anyCase, marks: `/'-`,
		rules: []rule{{chroma.Comment, `--.*|/\*[\s\S]*?(?:\*/|\z)`}, {chroma.String, `'[^'\n]*'`}},
		keywords: `add all alter and as asc begin between by cascade case check column commit conflict constraint create cross
			default delete desc distinct do drop else end exists foreign from full grant group having if in index inner
			insert into is join key left like limit not offset on or order outer over partition primary references rename
			returning right rollback select set table then trigger truncate union unique update using values view when where with`,
		types: `bigint bigserial blob boolean char date decimal float int integer json jsonb numeric real serial smallint text
			timestamp timestamptz uuid varchar`,
		constants: "true false null",
	},
	{
		extensions: "json jsonc jsonl json5 ndjson", traits: numbers, marks: `/"`,
		rules:     []rule{{chroma.NameTag, `(?<!\\)"(?>[^"\\\n]+|\\.)*"(?= *:)`}, {chroma.String, doubleQuoted}, {chroma.Comment, slashComments}},
		constants: "true false null",
	},
	{
		extensions: "yaml yml", traits: numbers | dashes, marks: `#"'`,
		rules: []rule{
			{chroma.Comment, spacedHashComment}, {chroma.NameTag, `^(?> *(?:- +)?)` + bareKey + `(?=:(?: |$))`}, {chroma.String, wordsQuoted},
		},
		constants: "true false null",
	},
	{
		extensions: "toml ini cfg properties", files: "cargo.lock .gitconfig .editorconfig", traits: numbers | dashes, marks: `#"'`,
		rules: []rule{
			{chroma.Comment, spacedHashComment + `|^;.*`}, {chroma.Keyword, `^\[.*\]`},
			{chroma.NameTag, `^(?> *)` + bareKey + `(?= *=)`}, {chroma.String, tripleQuoted + "|" + wordsQuoted},
		},
		constants: "true false",
	},
	{
		names: "terraform", extensions: "tf tfvars hcl", traits: code, marks: `#/"`,
		rules:     []rule{{chroma.Comment, hashComment + "|" + slashComments}, {chroma.NameTag, `^(?> *)\w+(?= *=)`}, {chroma.String, doubleQuoted}},
		keywords:  "data for if in locals module output provider resource terraform variable",
		constants: "true false null",
	},
	{
		extensions: "html htm xml svg vue svelte plist", marks: `<>"' `,
		rules: []rule{
			{chroma.Comment, `<!--[\s\S]*?(?:-->|\z)`}, {chroma.NameTag, `<[/!?]?[\w:.-]+>?|>`},
			{chroma.NameAttribute, ` [\w:@.-]+(?==["'{])`}, {chroma.String, `(?<==)` + wordsQuoted},
		},
	},
	{
		extensions: "css scss less", traits: code | dashes, marks: `/"'#@ `,
		rules: []rule{
			{chroma.Comment, `/\*[\s\S]*?(?:\*/|\z)|(?<!\S)//.*`}, {chroma.String, quoted}, {chroma.Keyword, `@[\w-]+`},
			{chroma.NameTag, `^[^\s@].*(?=\{)`}, {chroma.NameAttribute, `(?:^(?> *)| )[\w-]+(?=: )`}, {chroma.Number, `#[0-9a-fA-F]{3,8}\b`},
		},
	},
	{
		names: "docker", extensions: "dockerfile", files: "dockerfile containerfile", traits: dashes, marks: `#"'$`,
		rules:    []rule{{chroma.Comment, spacedHashComment}, {chroma.String, wordsQuoted}, {chroma.NameVariable, dollarName}},
		keywords: "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL ONBUILD RUN SHELL STOPSIGNAL USER VOLUME WORKDIR",
	},
	{
		names: "make", extensions: "mk", files: "makefile gnumakefile justfile", traits: dashes, marks: `#"'$`,
		rules: []rule{
			{chroma.Comment, spacedHashComment}, {chroma.String, wordsQuoted}, {chroma.NameTag, `^[\w.%][\w.%/ -]*(?=:(?!=))`},
			{chroma.NameVariable, `\$\([\w.-]+\)|\$[<^]|^\w+(?= *[:?+]?=)|` + dollarName},
		},
		keywords: "define else endef endif export ifdef ifeq ifndef ifneq include",
	},
	{
		extensions: "diff patch",
		rules: []rule{
			{chroma.GenericStrong, `^(?:diff |\+\+\+ |--- ).*`}, {chroma.NameAttribute, `^@@.*`},
			{chroma.GenericInserted, `^\+.*`}, {chroma.GenericDeleted, `^-.*`},
		},
	},
	{
		extensions: "md markdown mdx", marks: "`",
		rules: []rule{{chroma.NameTag, `^#{1,6} .*`}, {chroma.Comment, "^ *```.*"}, {chroma.NameVariable, "`[^`\\n]+`"}},
	},
}
