// Command bot joins the match STICH_MATCH on STICH_SERVER, and plays random legal moves to its
// end. It shows all that a client on plain generated stubs has to do: retry and resume. It takes
// the server on trust, so it neither cuts nor signs.
package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"math/rand"
	"net"
	"net/url"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	stich "stich/v1"
)

// The server sends a sign of life within 25 seconds. Pings find a dead connection sooner.
const silenceLimit = 60 * time.Second

func main() {
	log.SetFlags(0)
	rand.Seed(time.Now().UnixNano())
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	matchID := os.Getenv("STICH_MATCH")
	if matchID == "" {
		return errors.New("set STICH_MATCH to the id of the match to join")
	}
	conn, err := dial(getenv("STICH_SERVER", "http://127.0.0.1:50051"))
	if err != nil {
		return err
	}
	defer conn.Close()

	p := player{client: stich.NewMatchServiceClient(conn), matchID: matchID}
	token, err := p.join(ctx, getenv("STICH_NAME", "Go bot"), os.Getenv("STICH_STATE"))
	if err != nil {
		return fmt.Errorf("cannot join: %w", err)
	}
	result, err := p.play(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token))
	if err != nil {
		return err
	}
	fmt.Println(result.Ending)
	for _, standing := range result.Standings {
		fmt.Printf("%v: place %d, %d points\n", standing.Seat, standing.Place, standing.Points)
	}
	return nil
}

// choose is the bot's whole strategy.
func choose(view *stich.View) *stich.SeatAction {
	return view.LegalMoves[rand.Intn(len(view.LegalMoves))]
}

type player struct {
	client  stich.MatchServiceClient
	matchID string
	seen    uint32 // the last event received, where a new stream resumes
	acted   uint32 // the event of the last own move; any view before it is out of date
}

// join returns the seat's token. The request id makes every repetition return the same seat.
func (p *player) join(ctx context.Context, name, stateFile string) (string, error) {
	id, err := requestID(stateFile, p.matchID)
	if err != nil {
		return "", err
	}
	request := &stich.JoinMatchRequest{RequestId: id, MatchId: p.matchID, Name: name}
	var reply *stich.JoinMatchResponse
	err = retry(ctx, func(ctx context.Context, trailer grpc.CallOption) (err error) {
		reply, err = p.client.JoinMatch(ctx, request, trailer)
		return err
	})
	return reply.GetSeatToken(), err
}

// play opens one stream after another, until a view shows the match's end.
func (p *player) play(ctx context.Context) (*stich.MatchResult, error) {
	var trouble outage
	for {
		result, err := p.watch(ctx, &trouble)
		if err == nil {
			return result, nil
		}
		if err := trouble.wait(ctx, err); err != nil {
			return nil, err
		}
	}
}

// watch plays for as long as one stream lasts. Any end before the match's is an error, even io.EOF.
func (p *player) watch(ctx context.Context, trouble *outage) (*stich.MatchResult, error) {
	streamCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(silenceLimit, cancel)
	defer silence.Stop()

	stream, err := p.client.Watch(streamCtx, &stich.WatchRequest{MatchId: p.matchID, After: p.seen})
	if err != nil {
		return nil, classify(err, nil)
	}
	for {
		reply, err := stream.Recv()
		if err != nil {
			return nil, classify(err, stream.Trailer())
		}
		silence.Reset(silenceLimit)
		*trouble = outage{}
		for _, event := range reply.Events {
			p.seen = event.Sequence
		}
		// A message that does not bring the client up to date has no view.
		view := reply.View
		if view.GetStatus() == stich.MatchStatus_MATCH_STATUS_OVER {
			return view.Result, nil
		}
		if len(view.GetLegalMoves()) > 0 && view.Sequence >= p.acted {
			if err := p.move(ctx, view); err != nil {
				return nil, err
			}
		}
	}
}

// move chooses once, and repeats that very request until it is answered.
func (p *player) move(ctx context.Context, view *stich.View) error {
	request := &stich.ActRequest{MatchId: p.matchID, After: view.Sequence, Action: choose(view)}
	err := retry(ctx, func(ctx context.Context, trailer grpc.CallOption) error {
		reply, err := p.client.Act(ctx, request, trailer)
		if err == nil {
			p.acted = reply.GetEvent().GetSequence()
		}
		return err
	})
	if reason := reasonOf(err); reason == "STALE" || reason == "MATCH_OVER" {
		return nil // the stream brings the newer view
	}
	return err
}

func dial(server string) (*grpc.ClientConn, error) {
	address, err := url.Parse(server)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, fmt.Errorf("STICH_SERVER is %q, not a URL such as http://127.0.0.1:50051", server)
	}
	security, port := grpc.WithInsecure(), "80"
	if address.Scheme == "https" {
		security, port = grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{})), "443"
	}
	if address.Port() != "" {
		port = address.Port()
	}
	// By default, gRPC waits up to two minutes between attempts to connect.
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = firstPause, longestPause
	return grpc.Dial(net.JoinHostPort(address.Hostname(), port), security,
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: callLimit}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 4 * time.Second}))
}

func getenv(name, fallback string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return fallback
}
