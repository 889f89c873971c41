package journal

import "time"

// Retention returns what [Journal.SetRetention] was last given. It never waits.
func (j *Journal) Retention() time.Duration { return time.Duration(j.pruner.retention.Load()) }
