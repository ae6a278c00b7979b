package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;

/** For requests about several groups or transactions, in which the refusal of one leaves the others alone. */
public final class EachEntry {
    private EachEntry() {}

    public static <G, A> CompletableFuture<List<A>> answer(
            List<G> entries, Function<G, CompletableFuture<A>> ask, BiFunction<G, ErrorCode, A> refuse) {
        List<CompletableFuture<A>> answers = new ArrayList<>();
        for (G entry : entries) {
            answers.add(
                    CompletableFuture.completedFuture(entry).thenCompose(ask).exceptionally(failure -> {
                        RefusedException refusal = RefusedException.in(failure);
                        if (refusal == null) {
                            throw new CompletionException(failure);
                        }
                        return refuse.apply(entry, refusal.error());
                    }));
        }
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> answers.stream().map(CompletableFuture::join).toList());
    }
}
