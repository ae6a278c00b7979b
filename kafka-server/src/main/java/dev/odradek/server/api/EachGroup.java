package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;

/** For requests about several groups, in which the refusal of one leaves the others alone. */
final class EachGroup {
    private EachGroup() {}

    static <G, A> CompletableFuture<List<A>> answer(
            List<G> groups, Function<G, CompletableFuture<A>> ask, BiFunction<G, ErrorCode, A> refuse) {
        List<CompletableFuture<A>> answers = new ArrayList<>();
        for (G group : groups) {
            answers.add(ask.apply(group).exceptionally(failure -> {
                RefusedException refusal = RefusedException.in(failure);
                if (refusal == null) {
                    throw new CompletionException(failure);
                }
                return refuse.apply(group, refusal.error());
            }));
        }
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> answers.stream().map(CompletableFuture::join).toList());
    }
}
