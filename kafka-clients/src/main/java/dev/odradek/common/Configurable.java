package dev.odradek.common;

import java.util.Map;

/** A plug-in that a client creates from its class name, and then gives its settings. */
public interface Configurable {
    /** Called once, before any other method, with everything that the client was given and its {@code client.id}. */
    void configure(Map<String, ?> configs);
}
