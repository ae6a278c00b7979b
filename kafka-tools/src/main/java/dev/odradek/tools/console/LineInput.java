package dev.odradek.tools.console;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a stream at LF or CRLF without decoding it. A line is handed on as soon as its end has arrived. */
public final class LineInput {
    private static final int READ_BYTES = 64 * 1024;

    private final InputStream in;
    private final int maxLineBytes;
    private byte[] buffer = new byte[READ_BYTES];
    private int lineStart;
    private int scanned;
    private int filled;
    private boolean ended;

    /** Thrown in place of a line that is over the limit. The next line can still be read. */
    public static final class LineTooLongException extends Exception {
        private static final long serialVersionUID = 1L;
    }

    public LineInput(InputStream in, int maxLineBytes) {
        this.in = in;
        this.maxLineBytes = maxLineBytes;
    }

    /** The next line without its ending, or null after the last. */
    public byte @Nullable [] next() throws IOException, LineTooLongException {
        boolean overflowed = false;
        while (!findLineFeed() && !ended) {
            // The one extra byte may be the CR of a CRLF.
            if (filled - lineStart - 1 > maxLineBytes) {
                overflowed = true;
                lineStart = filled;
            }
            fill();
        }
        int start = lineStart;
        int end = scanned;
        if (scanned < filled) {
            scanned++;
            if (end > start && buffer[end - 1] == '\r') {
                end--;
            }
        } else if (start == end && !overflowed) {
            return null;
        }
        lineStart = scanned;
        if (overflowed || end - start > maxLineBytes) {
            throw new LineTooLongException();
        }
        return Arrays.copyOfRange(buffer, start, end);
    }

    private boolean findLineFeed() {
        int at = scanned;
        while (at < filled && buffer[at] != '\n') {
            at++;
        }
        scanned = at;
        return at < filled;
    }

    private void fill() throws IOException {
        if (lineStart > 0) {
            System.arraycopy(buffer, lineStart, buffer, 0, filled - lineStart);
            filled -= lineStart;
            scanned = filled;
            lineStart = 0;
        }
        if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length);
        }
        int count = in.read(buffer, filled, buffer.length - filled);
        ended = count < 0;
        filled += Math.max(count, 0);
    }
}
