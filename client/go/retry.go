package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const (
	callLimit    = 15 * time.Second
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
	patience     = time.Minute
)

// A failure is a call that did not succeed. One without a reason comes from the transport.
type failure struct {
	reason    string
	message   string
	transient bool
	delay     time.Duration // the least pause that the server asks for
}

func (f *failure) Error() string {
	if f.reason == "" {
		return fmt.Sprintf("no answer: %q", f.message)
	}
	return fmt.Sprintf("%s: %q", f.reason, f.message)
}

func classify(err error, trailer metadata.MD) *failure {
	s := status.Convert(err)
	f := &failure{message: s.Message()}
	if reasons := trailer.Get("stich-reason"); len(reasons) > 0 {
		f.reason = reasons[0]
	}
	f.transient = f.reason == "" || f.reason == "SHUTTING_DOWN" || f.reason == "STORE_UNAVAILABLE"
	for _, detail := range s.Details() {
		if info, ok := detail.(*errdetails.RetryInfo); ok {
			f.transient, f.delay = true, info.GetRetryDelay().AsDuration()
		}
	}
	return f
}

func reasonOf(err error) string {
	var f *failure
	if errors.As(err, &f) {
		return f.reason
	}
	return ""
}

// retry repeats a call until it succeeds or is refused for good. The call passes `trailer` on.
func retry(ctx context.Context, call func(ctx context.Context, trailer grpc.CallOption) error) error {
	var trouble outage
	for {
		var trailer metadata.MD
		callCtx, cancel := context.WithTimeout(ctx, callLimit)
		err := call(callCtx, grpc.Trailer(&trailer))
		cancel()
		if err == nil {
			return nil
		}
		if err := trouble.wait(ctx, classify(err, trailer)); err != nil {
			return err
		}
	}
}

// An outage spaces the attempts since the last success. The zero value is ready for use.
type outage struct {
	start time.Time
	pause time.Duration
}

// wait returns nil when it is time to try again, and otherwise the error to give up with.
func (o *outage) wait(ctx context.Context, err error) error {
	f, ok := err.(*failure)
	if !ok || !f.transient {
		return err
	}
	if o.start.IsZero() {
		o.start, o.pause = time.Now(), firstPause
	} else if time.Since(o.start) > patience {
		return fmt.Errorf("gave up after %v: %w", patience, err)
	} else if o.pause == 2*firstPause {
		log.Printf("%v; trying again", err)
	}
	// The jitter keeps the clients of a restarted server from coming back all at once.
	pause := f.delay + o.pause/2 + time.Duration(rand.Int63n(int64(o.pause/2)))
	if o.pause *= 2; o.pause > longestPause {
		o.pause = longestPause
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
