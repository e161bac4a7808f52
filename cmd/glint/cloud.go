//go:build !nocloud

package main

import (
	"net/url"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	_ "gocloud.dev/blob/azureblob" // for azblob://
	_ "gocloud.dev/blob/gcsblob"   // for gs://
	_ "gocloud.dev/blob/s3blob"    // for s3://

	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/objectstore"
)

// objectStores returns the clouds by their schemes. Each SDK finds its settings and credentials
// in its usual places, when a path first names a bucket.
func objectStores() map[string]files.FileSystem {
	amazon := objectstore.New(s3Driver())
	return map[string]files.FileSystem{
		"s3": amazon, "s3a": amazon,
		"gs":     objectstore.New(objectstore.URLs("gs", "")),
		"azblob": objectstore.New(objectstore.URLs("azblob", "")),
	}
}

func s3Driver() objectstore.Driver {
	// A range has no checksum, and by default the SDK prints a warning of that for each one.
	parameters := url.Values{"response_checksum_validation": {"when_required"}}
	if os.Getenv("AWS_ENDPOINT_URL")+os.Getenv("AWS_ENDPOINT_URL_S3") != "" {
		parameters.Set("use_path_style", "true") // other servers seldom have a host name for each bucket
	}
	driver := objectstore.URLs("s3", parameters.Encode())
	driver.ETag = func(r *blob.Reader) string {
		var reply s3.GetObjectOutput
		r.As(&reply)
		return aws.ToString(reply.ETag)
	}
	return driver
}
