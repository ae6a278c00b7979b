package dev.odradek.security.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.OAuthKeys;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import dev.odradek.security.tls.HttpsSockets;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLConnection;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** A URL of the identity provider, or a file that stands in for it. Its calls block. */
public final class Endpoint {
    private static final int MAX_BODY_BYTES = 1 << 20;

    /** The server answered, but not with success. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        private final int status;
        private final String body;

        private Refusal(int status, String body) {
            super("HTTP status " + status);
            this.status = status;
            this.body = body;
        }

        /** Not for messages: it may repeat what was sent. */
        String body() {
            return body;
        }
    }

    /** An answer that will be no better the next time. */
    static final class Unusable extends IOException {
        private static final long serialVersionUID = 1L;

        Unusable(String problem) {
            super(problem);
        }
    }

    public interface Call<T> {
        T get() throws IOException;
    }

    private final URI url;
    private final int connectTimeoutMs;
    private final int readTimeoutMs;
    private final Optional<SSLSocketFactory> ownTrust;

    /** An https server is checked against the trust store among the JAAS options, or else against the JVM's. */
    public Endpoint(Setting<String> key, Settings settings, Map<String, String> jaasOptions) {
        this.url = parse(key, settings.get(key));
        this.connectTimeoutMs = settings.get(OAuthKeys.CONNECT_TIMEOUT_MS);
        this.readTimeoutMs = settings.get(OAuthKeys.READ_TIMEOUT_MS);
        this.ownTrust = schemeOf(url).equals("https") ? HttpsSockets.of(jaasOptions) : Optional.empty();
    }

    private static URI parse(Setting<String> key, String text) {
        try {
            URI url = new URI(text);
            boolean onWeb = List.of("https", "http").contains(schemeOf(url)) && url.getRawAuthority() != null;
            // The JDK would fetch a file URL with a host by FTP.
            boolean onDisk = schemeOf(url).equals("file") && url.getRawAuthority() == null;
            if ((onWeb && !url.getRawAuthority().contains("@")) || onDisk) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw new ConfigException(key + " is not a URL: " + e.getReason());
        }
        throw new ConfigException(key + " must be https://HOST/PATH, http://HOST/PATH or file:/PATH, without a user");
    }

    private static String schemeOf(URI url) {
        return String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
    }

    boolean isFile() {
        return schemeOf(url).equals("file");
    }

    public String get() throws IOException {
        return answer(open());
    }

    String post(String authorization, String form) throws IOException {
        URLConnection connection = open();
        connection.setRequestProperty("Authorization", authorization);
        connection.setRequestProperty("Content-Type", "application/x-www-form-urlencoded");
        connection.setDoOutput(true);
        // A redirect would carry the secret to a server that nobody configured.
        ((HttpURLConnection) connection).setInstanceFollowRedirects(false);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(form.getBytes(UTF_8));
        }
        return answer(connection);
    }

    /** Repeats a call that may succeed later, with pauses that double until they add up to {@code totalPauseMs}. */
    public <T> T patiently(long firstPauseMs, long totalPauseMs, Call<T> call) throws IOException {
        long leftMs = totalPauseMs;
        for (long pauseMs = Math.max(1, firstPauseMs); ; pauseMs *= 2) {
            try {
                return call.get();
            } catch (IOException e) {
                if (leftMs <= 0 || !mayPass(e)) {
                    throw e;
                }
            }
            pause(Math.min(pauseMs, leftMs));
            leftMs -= pauseMs;
        }
    }

    boolean mayPass(IOException failure) {
        return failure instanceof Refusal refusal
                ? refusal.status >= 500 || refusal.status == 408 || refusal.status == 429
                : !isFile() && !(failure instanceof Unusable || failure.getCause() instanceof CertificateException);
    }

    private static void pause(long pauseMs) throws InterruptedIOException {
        try {
            Thread.sleep(pauseMs);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private URLConnection open() throws IOException {
        URLConnection connection = url.toURL().openConnection();
        connection.setConnectTimeout(connectTimeoutMs);
        connection.setReadTimeout(readTimeoutMs);
        connection.setRequestProperty("Accept", "application/json");
        if (connection instanceof HttpsURLConnection https) {
            ownTrust.ifPresent(https::setSSLSocketFactory);
        }
        return connection;
    }

    private static String answer(URLConnection connection) throws IOException {
        if (connection instanceof HttpURLConnection http && http.getResponseCode() / 100 != 2) {
            InputStream explanation = http.getErrorStream();
            throw new Refusal(http.getResponseCode(), explanation == null ? "" : read(explanation));
        }
        return read(connection.getInputStream());
    }

    private static String read(InputStream body) throws IOException {
        try (body) {
            byte[] bytes = body.readNBytes(MAX_BODY_BYTES + 1);
            if (bytes.length > MAX_BODY_BYTES) {
                throw new Unusable("it holds more than " + MAX_BODY_BYTES + " bytes");
            }
            return new String(bytes, UTF_8);
        }
    }

    /** Without the query, in which some providers take a key. */
    @Override
    public String toString() {
        return url.toString().replaceFirst("\\?.*", "");
    }
}
