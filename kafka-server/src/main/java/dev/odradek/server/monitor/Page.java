package dev.odradek.server.monitor;

import java.util.Collection;
import java.util.List;

/** An answer of the HTTP endpoint. The body is its parts in order. */
record Page(int status, String contentType, Collection<? extends CharSequence> parts) {
    private static final int OK = 200;

    static Page ok(String contentType, Collection<? extends CharSequence> parts) {
        return new Page(OK, contentType, parts);
    }

    static Page ok(String line) {
        return text(OK, line);
    }

    static Page unavailable(String reason) {
        return text(503, reason);
    }

    static Page text(int status, String text) {
        return new Page(status, "text/plain; charset=utf-8", List.of(text, "\n"));
    }

    boolean isOk() {
        return status == OK;
    }
}
