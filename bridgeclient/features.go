package bridgeclient

import (
	"encoding/json"
	"slices"
	"strings"
)

// Feature is something that a bridge can do and that an older one cannot.
type Feature string

// The features.
const (
	// FeatureHealth is [Client.Health], and the problems that updates carry.
	FeatureHealth Feature = "health"
	// FeatureLateEvents says that the bridge applies what a hook could not hand over in time.
	FeatureLateEvents Feature = "late_events"
	// FeatureStoredReview says that an ended request's detail keeps its diff and warnings.
	FeatureStoredReview Feature = "stored_review"
	// FeatureLiveConfig says that an edit to the config file applies without a restart.
	FeatureLiveConfig Feature = "live_config"
	// FeatureMute is [Client.Mute] and [Client.Unmute], and the mutes that snapshots, updates and rows carry.
	FeatureMute Feature = "mute"
	// FeatureRules is [Client.Rules] and the calls beside it, and the warnings and digests that rows carry.
	FeatureRules Feature = "rules"
	// FeatureEdit is [Client.ApproveEdit] and [Client.PreviewEdit].
	FeatureEdit Feature = "edit"
	// FeatureWork is [Client.Work] and the calls beside it, and the changes, usage and limits that rows and updates carry.
	FeatureWork Feature = "work"
	// FeatureTimeline is the timeline, and the summary of it that updates carry.
	FeatureTimeline Feature = "timeline"
	// FeatureMessages is [Client.Send] and the calls beside it, and the queues that rows carry.
	FeatureMessages Feature = "messages"
	// FeatureSteering is [Client.Interrupt], [Client.End] and [Client.Rename].
	FeatureSteering Feature = "steering"
	// FeatureLanding is [Client.Landing] and [Client.Land].
	FeatureLanding Feature = "landing"
	// FeaturePresence is [Client.ReportPresence].
	FeaturePresence Feature = "presence"
	// FeatureACP is [model.RouteACP], [Report.Work] and [Client.TakeInterrupts].
	FeatureACP Feature = "acp"
	// FeatureWeb is [model.ViaWeb] with its device, [WatchOptions.Page], and the pages that snapshots and updates carry.
	FeatureWeb Feature = "web"
)

// Features is a set of features, and a list in JSON. The first release lists none.
type Features struct {
	// names is one string, so that an [Info] can still be compared with ==.
	names string
}

// NewFeatures returns the set of these features.
func NewFeatures(features ...Feature) Features {
	names := make([]string, len(features))
	for i, feature := range features {
		names[i] = string(feature)
	}
	slices.Sort(names)
	return Features{strings.Join(slices.Compact(names), " ")}
}

// Has reports whether the set has a feature.
func (f Features) Has(feature Feature) bool {
	return slices.Contains(strings.Fields(f.names), string(feature))
}

// MarshalJSON implements [json.Marshaler].
func (f Features) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Fields(f.names)) }

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Features) UnmarshalJSON(data []byte) error {
	var features []Feature
	if err := json.Unmarshal(data, &features); err != nil {
		return err
	}
	*f = NewFeatures(features...)
	return nil
}
