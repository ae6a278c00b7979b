package dev.odradek.protocol;

import io.netty.buffer.Unpooled;

/** Record batches back to back, as a field of a message. A message that was read holds {@link BufferRecords}. */
public interface Records {
    Records EMPTY = new BufferRecords(Unpooled.EMPTY_BUFFER);

    int sizeInBytes();

    /** Takes a reference of its own to whatever it hands over, so the owner still releases as before. */
    void writeTo(WireWriter out);
}
