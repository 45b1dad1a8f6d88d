package diag

// Code names the kind of a finding. Programs can rely on it, while the wording of a message may change.
// A released code is never renamed.
type Code string

// Files and the command line.
const (
	UnreadableFile   Code = "unreadable-file"
	UnwritableFile   Code = "unwritable-file"
	WouldOverwrite   Code = "would-overwrite"
	Syntax           Code = "syntax"
	RepeatedKey      Code = "repeated-key"
	InvalidTemplate  Code = "invalid-template"
	InvalidSnapshot  Code = "invalid-snapshot"
	NotInSnapshot    Code = "not-in-snapshot"
	Interrupted      Code = "interrupted"
	NoLookups        Code = "no-lookups"
	IncompletePolicy Code = "incomplete-policy"
)

// The template.
const (
	InvalidFunction     Code = "invalid-function"
	InvalidLoop         Code = "invalid-loop"
	InvalidParameter    Code = "invalid-parameter"
	InvalidTransform    Code = "invalid-transform"
	InvalidInclude      Code = "invalid-include"
	UnexpandedTransform Code = "unexpanded-transform"
	UnknownName         Code = "unknown-name"
	NotKnownYet         Code = "not-known-yet"
	Cycle               Code = "cycle"
	UnusedLookup        Code = "unused-lookup"
	WrongDestination    Code = "wrong-destination"
	CreateIfMissing     Code = "create-if-missing"
	ChildNotFollowed    Code = "child-not-followed"
	InvalidChild        Code = "invalid-child"
	UnsafeValue         Code = "unsafe-value"
	Secret              Code = "secret"
	TooLarge            Code = "too-large"
	UnsupportedFeature  Code = "unsupported"
)

// A lookup and its answer.
const (
	InvalidLookup    Code = "invalid-lookup"
	UnknownType      Code = "unknown-type"
	UnknownProperty  Code = "unknown-property"
	NoMatch          Code = "no-match"
	Ambiguous        Code = "ambiguous"
	WrongCount       Code = "wrong-count"
	AssertionFailed  Code = "assertion-failed"
	NoValue          Code = "no-value"
	HiddenData       Code = "hidden-data"
	IncompleteSearch Code = "incomplete-search"
)

// Kept answers and deployed stacks.
const (
	InvalidRecord   Code = "invalid-record"
	InvalidLockFile Code = "invalid-lock-file"
	NotInLockFile   Code = "not-in-lock-file"
	StackNotNamed   Code = "stack-not-named"
	NoStack         Code = "no-stack"
	UnreadableStack Code = "unreadable-stack"
	AnswerMoved     Code = "answer-moved"
	CannotKeep      Code = "cannot-keep"
	NotGuarded      Code = "not-guarded"
	NotCompared     Code = "not-compared"
	CouldLoseData   Code = "could-lose-data"
	WouldChange     Code = "would-change"
)

// The installed macro.
const (
	NotInstalled  Code = "not-installed"
	StackFailed   Code = "stack-failed"
	MacroFailed   Code = "macro-failed"
	AnswerDiffers Code = "answer-differs"
)

// AWS, and DataLookup itself.
const (
	AWSSettings   Code = "aws-settings"
	NoCredentials Code = "no-credentials"
	AccessDenied  Code = "access-denied"
	WrongAccount  Code = "wrong-account"
	AWSFailure    Code = "aws-failure"
	Throttled     Code = "throttled"
	Timeout       Code = "timeout"
	InvalidEvent  Code = "invalid-event"
	Internal      Code = "internal"
)
