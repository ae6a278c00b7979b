package dev.odradek.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.FileRegion;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A part of a file that a connection can also read, where it cannot use sendfile. */
public interface ReadableRegion extends FileRegion {
    /** Where to read if that may wait for the disk, or null if the bytes were just written. */
    @Nullable
    Executor coldReader();

    /** Appends to {@code out}, or throws an UncheckedIOException. */
    void read(long offset, int length, ByteBuf out);
}
