package dev.odradek.protocol;

/** A response that tells the client for how long the broker will not read its connection. */
public interface Throttled extends Message {
    int throttleTimeMs();

    Message throttleTimeMs(int value);
}
