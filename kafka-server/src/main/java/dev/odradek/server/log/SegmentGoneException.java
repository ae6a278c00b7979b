package dev.odradek.server.log;

import java.io.IOException;

/** A reader lost a race with retention, truncation or deletion, and should look at the log again. */
final class SegmentGoneException extends IOException {
    private static final long serialVersionUID = 1L;

    SegmentGoneException() {
        super("The segment is no longer part of its log");
    }
}
