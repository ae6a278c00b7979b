package dev.odradek.clients.internal;

import dev.odradek.common.Node;
import dev.odradek.network.Alarm;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * Notices a broker that owes answers and gives none. One that is frozen or cut off closes no socket, and its cluster
 * replaces it long before a request times out. Confined to the loop.
 */
final class SilenceWatch {
    private static final class Debt {
        int answers;
        long overdueAtMs;
    }

    private final Map<Node, Debt> debts = new HashMap<>();
    private final long patienceMs;
    private final Consumer<Node> onSilent;
    private final Alarm alarm;

    /** {@code onSilent} runs after {@code patienceMs} of silence, and after each further such time. */
    SilenceWatch(ScheduledExecutorService loop, long patienceMs, Consumer<Node> onSilent) {
        this.patienceMs = patienceMs;
        this.onSilent = onSilent;
        this.alarm = new Alarm(loop, this::onAlarm);
    }

    /** {@code heldMs} is how long the request allows the broker to wait. */
    void expect(Node broker, CompletableFuture<?> answer, long heldMs) {
        Debt debt = debts.computeIfAbsent(broker, key -> new Debt());
        if (debt.answers++ == 0) {
            postpone(debt, heldMs + patienceMs);
        }
        answer.whenComplete((value, failure) -> {
            if (--debt.answers == 0) {
                debts.remove(broker);
            } else {
                postpone(debt, heldMs + patienceMs);
            }
        });
    }

    private void postpone(Debt debt, long delayMs) {
        debt.overdueAtMs = Alarm.deadlineIn(delayMs);
        alarm.ringBy(debt.overdueAtMs);
    }

    private void onAlarm() {
        Map.copyOf(debts).forEach((broker, debt) -> {
            if (debt.overdueAtMs <= Alarm.nowMs()) {
                postpone(debt, patienceMs);
                onSilent.accept(broker);
            } else {
                alarm.ringBy(debt.overdueAtMs);
            }
        });
    }
}
