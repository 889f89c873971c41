package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/policy"
)

// BeforeAnalysis has a function called before each look at a session's folder, which may stand for a slow disk.
// It must be set before the first request.
func (s *Service) BeforeAnalysis(before func()) {
	env := s.Requests.judge.examiner.env
	s.Requests.judge.examiner.env = func(sessionCwd string) policy.Env {
		before()
		return env(sessionCwd)
	}
}

// SetJudgeWait replaces judgeWait, which a busy machine can outlast.
func (s *Service) SetJudgeWait(wait time.Duration) {
	s.update(func(time.Time) { s.Requests.judge.wait = wait })
}

// SetSyncWait replaces syncWait.
func (s *Service) SetSyncWait(wait time.Duration) {
	s.update(func(time.Time) { s.Requests.judge.syncWait = wait })
}
