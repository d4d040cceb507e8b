package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"

	"github.com/gomodule/redigo/redis"
)

const (
	redisPrefix = "pipeopt:"

	// Entries travel in pieces, which bounds the memory that they need, and the
	// time that passes without visible progress.
	redisPiece = 512 << 10

	maxRedisValue = 512 << 20 // the server's own limit
	// How long the server keeps the pieces of a writer that was killed.
	redisUnfinishedSeconds = 3600
)

// A redisServer keeps each entry as a string. Eviction is left to the server.
type redisServer struct{ address string }

// newRedisServer also takes the database from the query, as other clients do.
func newRedisServer(u url.URL) (redisServer, error) {
	if query := u.Query(); query.Has("db") {
		inPath := strings.Trim(u.Path, "/")
		if _, err := strconv.ParseUint(query.Get("db"), 10, 31); err != nil || inPath != "" && inPath != query.Get("db") {
			return redisServer{}, errors.New("the remote store's URL must name one database, by its number")
		}
		u.Path = "/" + query.Get("db")
	}
	return redisServer{u.String()}, nil
}

func (r redisServer) get(ctx context.Context, name string, to io.Writer) error {
	conn, err := redis.DialURLContext(ctx, r.address)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	for offset := 0; ; offset += redisPiece {
		piece, err := redis.Bytes(redis.DoContext(conn, ctx, "GETRANGE", redisPrefix+name, offset, offset+redisPiece-1))
		if err != nil {
			return err
		}
		if offset == 0 && len(piece) == 0 {
			return errAbsent
		}
		if _, err := to.Write(piece); err != nil || len(piece) < redisPiece {
			return err
		}
	}
}

func (r redisServer) put(ctx context.Context, name string, entry source, size int64) error {
	if size > maxRedisValue {
		return fmt.Errorf("an entry of %d bytes is larger than Redis takes", size)
	}
	conn, err := redis.DialURLContext(ctx, r.address)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	do := func(command string, args ...any) error {
		_, err := redis.DoContext(conn, ctx, command, args...)
		return err
	}

	key := redisPrefix + name
	from := entry()
	piece := make([]byte, min(size, redisPiece))
	if _, err := io.ReadFull(from, piece); err != nil {
		return err
	}
	if size <= redisPiece {
		return do("SET", key, piece)
	}

	unfinished := fmt.Sprintf("%s%s%x", key, temporaryMark, rand.Uint64())
	err = do("SET", unfinished, piece, "EX", redisUnfinishedSeconds)
	for left := size - redisPiece; left > 0 && err == nil; left -= redisPiece {
		piece = piece[:min(left, redisPiece)]
		if _, err = io.ReadFull(from, piece); err == nil {
			err = do("APPEND", unfinished, piece)
		}
	}
	if err != nil {
		_ = do("DEL", unfinished) // or it expires
		return err
	}
	return errors.Join(do("RENAME", unfinished, key), do("PERSIST", key))
}
