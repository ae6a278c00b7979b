package dev.odradek.record;

import java.io.IOException;
import java.nio.ByteBuffer;

/** One compression format, with the state that a thread reuses. Input is a whole array up to its buffer's limit. */
interface Codec {
    void compress(ByteBuffer in, ByteSink out) throws IOException;

    /** Bad input ends in an IOException, or in whatever the buffer or the format's library throws. */
    void decompress(ByteBuffer in, ByteSink out) throws IOException;
}
