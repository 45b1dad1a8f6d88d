package diag

// Code names the kind of a finding. Programs can rely on it, while the wording of a message may change.
// A released code is never renamed. The comments below become docs/generated/codes.md.
type Code string

// Files and the command line.
const (
	UnreadableFile   Code = "unreadable-file"   // A file cannot be read.
	UnwritableFile   Code = "unwritable-file"   // A file cannot be written.
	WouldOverwrite   Code = "would-overwrite"   // The output would replace an input, or a file that DataLookup did not write.
	Syntax           Code = "syntax"            // The text is not valid JSON, YAML or TOML.
	RepeatedKey      Code = "repeated-key"      // A map has a key twice.
	InvalidTemplate  Code = "invalid-template"  // The file is not a template, or a section has the wrong shape.
	InvalidSnapshot  Code = "invalid-snapshot"  // The file is not a valid snapshot.
	NotInSnapshot    Code = "not-in-snapshot"   // The snapshot lacks a listing or a read.
	Interrupted      Code = "interrupted"       // The work was stopped, or you did not agree to it.
	NoLookups        Code = "no-lookups"        // There are no lookups, so there is nothing to allow.
	IncompletePolicy Code = "incomplete-policy" // The policy lacks some actions.
)

// The template.
const (
	InvalidFunction     Code = "invalid-function"     // An intrinsic function is written wrongly, or has a wrong argument.
	InvalidLoop         Code = "invalid-loop"         // An Fn::ForEach is written wrongly, or has a wrong collection.
	InvalidParameter    Code = "invalid-parameter"    // A parameter is not declared, has no value, or has a wrong one.
	InvalidTransform    Code = "invalid-transform"    // Transform lacks DataLookup, or has it in the wrong place or form.
	InvalidInclude      Code = "invalid-include"      // An AWS::Include is written wrongly, or its file does not fit.
	UnexpandedTransform Code = "unexpanded-transform" // An unread include or another macro could supply the value.
	UnknownName         Code = "unknown-name"         // A reference names nothing.
	NotKnownYet         Code = "not-known-yet"        // A value is needed before CloudFormation can know it.
	Cycle               Code = "cycle"                // Lookups or conditions depend on each other.
	UnusedLookup        Code = "unused-lookup"        // Nothing refers to a lookup.
	WrongDestination    Code = "wrong-destination"    // A value does not fit the property that it goes to.
	CreateIfMissing     Code = "create-if-missing"    // A lookup could find the resource whose existence it decides.
	ChildNotFollowed    Code = "child-not-followed"   // A nested stack's template was not read.
	InvalidChild        Code = "invalid-child"        // A nested stack is declared wrongly, or cannot be rendered.
	UnsafeValue         Code = "unsafe-value"         // Looked-up text could become a function, a pattern or a dynamic reference.
	Secret              Code = "secret"               // The value is a secret.
	TooLarge            Code = "too-large"            // A limit is passed.
	UnsupportedFeature  Code = "unsupported"          // AWS or DataLookup cannot do that.
)

// A lookup and its answer.
const (
	InvalidLookup    Code = "invalid-lookup"    // A lookup is written wrongly.
	UnknownType      Code = "unknown-type"      // The type does not exist, or the catalog lacks it.
	UnknownProperty  Code = "unknown-property"  // The type has no such property or path.
	NoMatch          Code = "no-match"          // Nothing matched.
	Ambiguous        Code = "ambiguous"         // Several resources matched where one was expected.
	WrongCount       Code = "wrong-count"       // The number of matches is not what Expect asks for.
	AssertionFailed  Code = "assertion-failed"  // Assert or AssertUnique does not hold.
	NoValue          Code = "no-value"          // The match lacks an attribute that is used.
	HiddenData       Code = "hidden-data"       // The answer would rest on something that AWS does not show.
	IncompleteSearch Code = "incomplete-search" // Not every candidate could be seen.
)

// Kept answers and deployed stacks.
const (
	InvalidRecord   Code = "invalid-record"    // The stack's record is damaged, or newer than this release.
	InvalidLockFile Code = "invalid-lock-file" // The lock file is damaged, edited, or newer than this release.
	NotInLockFile   Code = "not-in-lock-file"  // The lock file lacks an answer.
	StackNotNamed   Code = "stack-not-named"   // The deployed stack is needed, but is not named.
	NoStack         Code = "no-stack"          // The stack does not exist.
	UnreadableStack Code = "unreadable-stack"  // The stack cannot be read.
	AnswerMoved     Code = "answer-moved"      // An answer differs from the deployed one, and would replace or delete a resource.
	CannotKeep      Code = "cannot-keep"       // The deployed answer cannot be told, or its resource is gone.
	NotGuarded      Code = "not-guarded"       // The rendered template's rule lacks the account or the region, because the snapshot does.
	NotCompared     Code = "not-compared"      // Something was left out of a comparison.
	CouldLoseData   Code = "could-lose-data"   // Another answer could replace or delete a resource that holds data.
	WouldChange     Code = "would-change"      // The edits of adopt would change a resource.
)

// The installed macro.
const (
	NotInstalled  Code = "not-installed"  // The region has no such macro.
	StackFailed   Code = "stack-failed"   // The macro's own stack could not be changed.
	MacroFailed   Code = "macro-failed"   // The macro failed on a template that doctor sent it.
	AnswerDiffers Code = "answer-differs" // The macro gave doctor another answer than your own credentials did.
)

// AWS, and DataLookup itself.
const (
	AWSSettings   Code = "aws-settings"   // The region or the profile is missing or wrong.
	NoCredentials Code = "no-credentials" // The credentials are missing or not valid.
	AccessDenied  Code = "access-denied"  // The identity may not make that call.
	WrongAccount  Code = "wrong-account"  // The identity is in another account than the stack.
	AWSFailure    Code = "aws-failure"    // A call to AWS failed.
	Throttled     Code = "throttled"      // AWS throttled a call in every attempt.
	Timeout       Code = "timeout"        // The time ran out.
	InvalidEvent  Code = "invalid-event"  // The function was sent something that is no macro event.
	Internal      Code = "internal"       // DataLookup has a fault. Please report it.
)
