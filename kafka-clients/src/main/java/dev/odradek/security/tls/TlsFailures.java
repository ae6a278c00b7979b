package dev.odradek.security.tls;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads the nested exceptions that either TLS engine throws. */
public final class TlsFailures {
    private TlsFailures() {}

    /** The innermost message, without BoringSSL's codes. */
    public static String reasonOf(Throwable failure) {
        List<Throwable> causes = causesOf(failure).toList();
        Throwable innermost = causes.get(causes.size() - 1);
        String message = Objects.requireNonNullElse(
                innermost.getMessage(), innermost.getClass().getSimpleName());
        String code = message.replaceFirst("(?s).*OPENSSL_internal:(\\w+).*", "$1");
        return (code.equals(message) ? message : code.toLowerCase(Locale.ROOT)).replace('_', ' ');
    }

    public static boolean has(Throwable failure, Class<? extends Throwable> kind) {
        return causesOf(failure).anyMatch(kind::isInstance);
    }

    private static Stream<Throwable> causesOf(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
