package dev.odradek.server.controller;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import org.jspecify.annotations.Nullable;

/** The controller's answer for one of the partitions that a request names. */
public record Outcome(ErrorCode error, @Nullable String message) {
    public static final Outcome DONE = new Outcome(ErrorCode.NONE, null);

    static Outcome of(Runnable step) {
        try {
            step.run();
            return DONE;
        } catch (RefusedException refusal) {
            return new Outcome(refusal.error(), refusal.getMessage());
        }
    }
}
