package dev.odradek.tools.console;

import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes records out in large pieces, and counts those that have really left the process. */
public final class RecordPrinter {
    private static final int WRITE_BYTES = 64 * 1024;

    private final RecordFormatter formatter;
    private final OutputStream out;
    private final @Nullable Consumer<String> onSkipped;
    private final ByteBuf pending = Unpooled.buffer(2 * WRITE_BYTES);
    private int pendingRecords;
    private long processed;

    /** @param onSkipped is told of each record that cannot be formatted; without it, such a record stops the printing */
    public RecordPrinter(RecordFormatter formatter, OutputStream out, @Nullable Consumer<String> onSkipped) {
        this.formatter = formatter;
        this.out = out;
        this.onSkipped = onSkipped;
    }

    /** Holds nothing back when it returns. If it throws, {@link #processed} tells how far it got. */
    public void print(List<ConsumerRecord<byte[], byte[]>> records) throws IOException {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            int lineStart = pending.writerIndex();
            try {
                formatter.format(record, pending);
            } catch (RuntimeException e) {
                pending.writerIndex(lineStart);
                skipOrStop(record, e);
            }
            pendingRecords++;
            if (pending.readableBytes() >= WRITE_BYTES) {
                flush();
            }
        }
        flush();
    }

    /** How many records were written or skipped on request. */
    public long processed() {
        return processed;
    }

    private void skipOrStop(ConsumerRecord<byte[], byte[]> record, RuntimeException cause) throws IOException {
        String problem = "offset " + record.offset() + " of " + record.topic() + "-" + record.partition() + ": "
                + Tool.describe(cause);
        if (onSkipped == null) {
            flush();
            throw new ToolException("Cannot print " + problem + ". --skip-message-on-error goes past it.", cause);
        }
        onSkipped.accept("skipped " + problem);
    }

    private void flush() throws IOException {
        pending.readBytes(out, pending.readableBytes()).clear();
        processed += pendingRecords;
        pendingRecords = 0;
    }
}
