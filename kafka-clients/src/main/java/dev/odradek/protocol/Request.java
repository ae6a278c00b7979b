package dev.odradek.protocol;

import dev.odradek.protocol.message.ApiKey;

/** A message that is answered by an {@code R}. */
public interface Request<R extends Message> extends Message {
    ApiKey apiKey();

    R readResponse(WireReader in, int version);
}
