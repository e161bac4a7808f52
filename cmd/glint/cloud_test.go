//go:build !nocloud

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/objectstore"
)

// useS3 points the SDK at the server that .ci/services runs, and at nothing else. It returns a new folder there.
func useS3(t *testing.T) (store files.Writable, folder string) {
	t.Helper()
	server, err := url.Parse(os.Getenv("GLINT_TEST_S3"))
	if err != nil || server.Host == "" {
		t.Skip("GLINT_TEST_S3 is not set")
	}
	for _, variable := range os.Environ() {
		if key, _, _ := strings.Cut(variable, "="); strings.HasPrefix(key, "AWS_") {
			t.Setenv(key, "")
		}
	}
	secret, _ := server.User.Password()
	for key, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://" + server.Host, "AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": server.User.Username(), "AWS_SECRET_ACCESS_KEY": secret,
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(key, value)
	}
	return objectstore.New(s3Driver()), "glint/" + rand.Text()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestS3PutIfAbsentHasOneWinner(t *testing.T) {
	store, folder := useS3(t)
	for round := range 2 {
		path := fmt.Sprint(folder, "/", round)
		var writers errgroup.Group
		var winners atomic.Int64
		for i := range 4 {
			writers.Go(func() error {
				err := store.PutIfAbsent(t.Context(), path, []byte{byte(i)})
				if err == nil {
					winners.Add(1)
				} else if errors.Is(err, fs.ErrExist) {
					return nil
				}
				return err
			})
		}
		if must(t, writers.Wait()); winners.Load() != 1 {
			t.Fatalf("%d winners", winners.Load())
		}
	}
}

func TestS3ReplacedObjectIsAnError(t *testing.T) {
	store, folder := useS3(t)
	ctx, path := t.Context(), folder+"/a b+c=%2F é"
	must(t, store.Put(ctx, path, []byte("old")))
	listed, err := files.List(ctx, store, folder)
	must(t, err)
	handle, err := listed[0].Open(ctx)
	must(t, err)
	must(t, store.Put(ctx, path, []byte("new")))
	if _, err := handle.ReadAt(make([]byte, 3), 0); err == nil || !strings.Contains(err.Error(), "replaced") {
		t.Errorf("reading: got %v", err)
	}
	if _, err := listed[0].Open(ctx); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("opening again: got %v", err)
	}
	must(t, store.Rename(ctx, path, folder+"/moved"))
	if got, err := files.ReadAll(ctx, store, folder+"/moved"); string(got) != "new" {
		t.Errorf("got %q, %v", got, err)
	}
	must(t, files.RemoveAll(ctx, store, folder))
	if _, err := store.Stat(ctx, folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the removed folder: got %v", err)
	}
}

func TestS3LargeObjectAndLongListing(t *testing.T) {
	store, folder := useS3(t)
	const rows, small = 1 << 20, 1010
	w, err := store.Create(t.Context(), folder+"/large/f.csv")
	must(t, err)
	_, err = w.Write([]byte("n,text\n" + strings.Repeat("1,several parts long\n", rows)))
	must(t, errors.Join(err, w.Close()))
	expect(t, "", "SELECT sum(n) FROM csv.`s3a://"+folder+"/large`", fmt.Sprint(rows))

	var writers errgroup.Group
	writers.SetLimit(8)
	for i := range small {
		writers.Go(func() error { return store.Put(t.Context(), fmt.Sprint(folder, "/many/", i), []byte{1}) })
	}
	must(t, writers.Wait())
	if entries, err := store.ReadDir(t.Context(), folder+"/many"); len(entries) != small {
		t.Errorf("listed %d of %d: %v", len(entries), small, err)
	}
}

func TestS3Tables(t *testing.T) {
	_, folder := useS3(t)
	warehouse := "s3://" + folder + "/warehouse"
	const rows = "SELECT id, if(id % 2 = 0, 'a b', 'c+d/é') AS p FROM range(100)"
	expect(t, warehouse, "CREATE TABLE managed PARTITIONED BY (p) AS "+rows+"; INSERT INTO managed VALUES (1000, 'e');"+
		"DELETE FROM managed WHERE id < 10; SELECT count(*) FROM managed", "91")
	expect(t, warehouse, "INSERT OVERWRITE managed SELECT * FROM managed WHERE p = 'a b'; SELECT count(*) FROM managed", "45")
	for _, format := range []string{"parquet", "csv"} {
		location := "s3://" + folder + "/" + format
		expect(t, warehouse, "CREATE TABLE plain USING "+format+" PARTITIONED BY (p) LOCATION '"+location+"' AS "+rows+";"+
			"INSERT OVERWRITE plain PARTITION (p = 'a b') VALUES (7); DROP TABLE plain;"+
			"SELECT count(*), max(p) FROM "+format+".`"+location+"`", "51,c+d/é")
	}
	expect(t, warehouse, "DROP TABLE managed; SHOW TABLES; SELECT 1", "1")
}

func TestCredentialsInPathAreRefusedUnseen(t *testing.T) {
	var out strings.Builder
	run(t.Context(), []string{"sql", "-e", "SELECT * FROM csv.`s3a://key:hunter2@bucket/f`"}, nil, &out, &out)
	if !strings.Contains(out.String(), "no credentials") || strings.Contains(out.String(), "hunter2") {
		t.Errorf("got %s", &out)
	}
}

// expect runs the binary on a script whose one result has one row.
func expect(t *testing.T, warehouse, script, want string) {
	t.Helper()
	var out strings.Builder
	status := run(t.Context(), []string{"sql", "--format", "csv", "--warehouse", warehouse, "-e", script}, nil, &out, &out)
	if status != 0 || !strings.HasSuffix(out.String(), "\n"+want+"\n") {
		t.Errorf("%s\n got %s\nwant %s", script, &out, want)
	}
}
