package dev.odradek.protocol;

/** Anything generated from a definition. A field that a version lacks is left out on writing and default on reading. */
public interface Message {
    void write(WireWriter out, int version);
}
