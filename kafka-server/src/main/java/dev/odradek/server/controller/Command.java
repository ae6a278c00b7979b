package dev.odradek.server.controller;

import dev.odradek.protocol.RefusedException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request to the controller. Its answer is held back until the writes behind it are durable. */
final class Command<R> {
    final CompletableFuture<R> answer = new CompletableFuture<>();

    private final Function<ControllerState, R> decision;
    private final BiPredicate<ControllerState, R> tookEffect;
    private @Nullable R result;
    private @Nullable RefusedException refusal;

    /**
     * @param tookEffect after a commit whose outcome is unknown, whether the reloaded state shows the earlier result;
     *     if it does not, the decision is made again
     */
    Command(Function<ControllerState, R> decision, BiPredicate<ControllerState, R> tookEffect) {
        this.decision = decision;
        this.tookEffect = tookEffect;
    }

    void decide(ControllerState state) {
        if (result != null && tookEffect.test(state, result)) {
            return;
        }
        result = null;
        refusal = null;
        try {
            result = decision.apply(state);
        } catch (RefusedException e) {
            refusal = e;
        } catch (RuntimeException bug) {
            // Ending the command keeps it from spoiling the reloaded state too.
            answer.completeExceptionally(bug);
            throw bug;
        }
    }

    void onCommitted() {
        if (refusal != null) {
            answer.completeExceptionally(refusal);
        } else {
            answer.complete(result);
        }
    }
}
