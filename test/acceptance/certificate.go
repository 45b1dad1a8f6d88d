package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
)

// importCertificate is the one way to a free certificate: CloudFormation would wait for a domain to be validated.
func (s *suite) importCertificate(ctx context.Context) (string, error) {
	certificate, key, err := selfSigned()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return "", err
	}
	// Only the answer tells what to remove. So an interrupt must not cut the call short, and a retry must not import a second.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	client := acm.NewFromConfig(s.cfg)
	out, err := client.ImportCertificate(ctx, &acm.ImportCertificateInput{Certificate: certificate, PrivateKey: key}, func(o *acm.Options) { o.Retryer = aws.NopRetryer{} })
	if err != nil {
		return "", err
	}
	arn := aws.ToString(out.CertificateArn)
	s.removeLater("certificate "+arn, func(ctx context.Context) error {
		_, err := client.DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: &arn})
		return err
	})
	return arn, nil
}

// selfSigned returns a certificate that nothing trusts, and its key, as PEM.
func selfSigned() (certificate, key []byte, _ error) {
	const domain = "datalookuptest.example.com"
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, nil, err
	}
	contents := &x509.Certificate{
		Subject: pkix.Name{CommonName: domain}, DNSNames: []string{domain}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, 2),
	}
	signed, err := x509.CreateCertificate(rand.Reader, contents, contents, &private.PublicKey, private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}),
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}), err
}
