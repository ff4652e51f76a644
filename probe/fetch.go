package probe

import (
	"context"
	"io"
	"net/http"
	"net/url"
)

// Fetch gets a file that is no page, such as a sitemap, and gives read its decoded body as a stream
// if it arrives with status 200. One timeout covers the redirects and the reading.
func (c *Client) Fetch(ctx context.Context, navigation Navigation, read func(body io.Reader)) Visit {
	return c.follow(ctx, navigation, func(ctx context.Context, u *url.URL, cookies jar) (*Response, error) {
		response, body, err := c.send(ctx, u, navigation, cookies)
		if err != nil {
			return nil, err
		}
		defer body.Close()
		if response.Status == http.StatusOK {
			read(body)
		}
		return response, nil
	})
}
