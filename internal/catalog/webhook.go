package catalog

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A Webhook gets each change of the feed by POST, in order and at least once, as Standard Webhooks describes.
type Webhook struct {
	URL string
	// Key signs each message with HMAC-SHA256.
	Key []byte
}

// A replica stops sending after deliveryTime, well before its lease runs out.
const (
	deliveryTime  = 15 * time.Second
	deliveryLease = 2 * deliveryTime
)

// StartWebhook reports whether there is a webhook. The first time that there is one, it marks the
// present as where deliveries begin; after that, no change is passed over.
func (c *Catalog) StartWebhook(ctx context.Context) (bool, error) {
	if c.options.Webhook.URL == "" {
		return false, nil
	}
	_, err := c.db.ExecContext(ctx, "UPDATE catalog SET webhook_seq = seq WHERE webhook_seq IS NULL")
	return true, err
}

// Deliver sends some of the changes that the webhook hasn't had, and returns how many it took.
// It sends none while another replica is at it.
func (c *Catalog) Deliver(ctx context.Context) (delivered int, err error) {
	const waiting = "SELECT record FROM changes WHERE seq > (SELECT webhook_seq FROM catalog WHERE webhook_lease <= $1) ORDER BY seq LIMIT $2"
	changes, err := records[Change](ctx, c.db, waiting, now().UnixMilli(), 1)
	if err != nil || len(changes) == 0 {
		return 0, err
	}
	var lease int64
	err = c.write(ctx, func(w *writer) error {
		if changes, err = records[Change](ctx, w, waiting, w.at.UnixMilli(), batchSize); err != nil || len(changes) == 0 {
			return err
		}
		lease = w.at.Add(deliveryLease).UnixMilli()
		_, err := w.ExecContext(ctx, "UPDATE catalog SET webhook_lease = $1", lease)
		return err
	})
	if err != nil || len(changes) == 0 {
		return 0, err
	}
	done, stop := changes[0].Seq-1, time.Now().Add(deliveryTime)
	for ; delivered < len(changes) && time.Now().Before(stop); delivered++ {
		if err = c.post(ctx, changes[delivered]); err != nil {
			break
		}
		done = changes[delivered].Seq
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_, saveErr := c.db.ExecContext(ctx, "UPDATE catalog SET webhook_seq = $1, webhook_lease = 0 WHERE webhook_lease = $2", done, lease)
	return delivered, errors.Join(err, saveErr)
}

func (c *Catalog) post(ctx context.Context, change Change) error {
	hook := c.options.Webhook
	body := encode(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      Change    `json:"data"`
	}{"agent." + strings.ReplaceAll(string(change.Kind), "-", "_"), change.At, change})
	id, timestamp := fmt.Sprintf("msg_%d_%d", change.At.UnixMilli(), change.Seq), strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, hook.Key)
	mac.Write([]byte(id + "." + timestamp + "." + body))
	ctx, cancel := context.WithTimeout(ctx, deliveryLease-deliveryTime)
	defer cancel()
	// The operator gave this address, and no caller can.
	return c.options.Fetcher.Trusting(hook.URL, nil).Post(ctx, hook.URL, http.Header{
		"Content-Type": {"application/json"}, "Webhook-Id": {id}, "Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}, []byte(body))
}
