package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"botscent/internal/base/pause"
	"botscent/probe"
)

const (
	requestTimeout = 15 * time.Second
	maxAttempts    = 3
	// retryPause grows with each attempt, unless the answer names a time.
	retryPause = time.Second
	// maxPause is the longest wait that is worth holding up a run for. After that the next run sends the message.
	maxPause = 30 * time.Second
)

// post tries again only after an answer which says that the message was not taken. Its errors hold
// no part of the address, and none of the answer's text, which may repeat the address.
func post(ctx context.Context, address *url.URL, message message) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	client := http.Client{Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for attempt := 1; ; attempt++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
		if err != nil {
			return errors.New("its URL cannot be requested: check the variable's value")
		}
		request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"botscent"}}
		response, err := client.Do(request)
		if err != nil {
			return noAnswer(err)
		}
		_ = response.Body.Close() // the status says all
		wait, named := probe.RetryAfter(response.Header, time.Now())
		if !named {
			wait = time.Duration(attempt) * retryPause
		}
		switch status := response.StatusCode; {
		case status/100 == 2:
			return nil
		case status/100 == 3:
			return fmt.Errorf("it answered %d, and a redirect is not followed: set the variable to the final URL", status)
		case status/100 != 5 && status != http.StatusTooManyRequests:
			return fmt.Errorf("it answered %d: check that the webhook still exists and takes JSON; Discord's URL must end in /slack", status)
		case attempt == maxAttempts || wait > maxPause:
			return fmt.Errorf("it answered %d: run again later", status)
		}
		if err := pause.For(ctx, wait); err != nil {
			return err
		}
	}
}

func noAnswer(err error) error {
	cause := "the connection failed, or its certificate was refused"
	if _, isDNS := errors.AsType[*net.DNSError](err); isDNS {
		cause = "its host was not found"
	} else if request, ok := errors.AsType[*url.Error](err); ok && request.Timeout() {
		cause = fmt.Sprintf("it did not answer in %s", requestTimeout)
	}
	return fmt.Errorf("%s: check the variable's value and the network", cause)
}
