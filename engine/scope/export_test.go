package scope

// CommitPatience lets a test shorten the wait.
var CommitPatience = &commitPatience
