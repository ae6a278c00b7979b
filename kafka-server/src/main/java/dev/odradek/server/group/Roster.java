package dev.odradek.server.group;

import static dev.odradek.server.coordinator.Tenure.NEVER;

import dev.odradek.protocol.ErrorCode;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who is in a group, oldest first, and who has been promised an id and is expected to join with it. */
final class Roster {
    /** A client whose promise is forgotten only asks for another. */
    static final int MAX_PROMISED_IDS = 10_000;

    private final Map<String, Member> byId = new LinkedHashMap<>();
    private final Map<String, Member> byInstanceId = new HashMap<>();
    private final Map<String, Long> promisedUntilMs = new LinkedHashMap<>();

    long weight() {
        long bytes = 0;
        for (Member member : byId.values()) {
            bytes += member.weight();
        }
        for (String memberId : promisedUntilMs.keySet()) {
            bytes += Weights.ofEntry(memberId);
        }
        return bytes;
    }

    Collection<Member> members() {
        return byId.values();
    }

    /** A copy, so members may be removed while it is walked. */
    List<Member> those(Predicate<Member> condition) {
        return byId.values().stream().filter(condition).toList();
    }

    /** By instance id if there is one, whatever the member id. */
    @Nullable
    Member find(String memberId, @Nullable String instanceId) {
        return instanceId == null ? byId.get(memberId) : byInstanceId.get(instanceId);
    }

    /** Whether a request under these ids comes from a member. Only the latest process of an instance is one. */
    ErrorCode identify(String memberId, @Nullable String instanceId) {
        Member member = find(memberId, instanceId);
        if (member == null) {
            return ErrorCode.UNKNOWN_MEMBER_ID;
        }
        return member.id().equals(memberId) ? ErrorCode.NONE : ErrorCode.FENCED_INSTANCE_ID;
    }

    void add(Member member) {
        byId.put(member.id(), member);
        promisedUntilMs.remove(member.id());
        if (member.instanceId() != null) {
            byInstanceId.put(member.instanceId(), member);
        }
    }

    void remove(Member member) {
        byId.remove(member.id());
        byInstanceId.remove(member.instanceId());
    }

    void promise(String memberId, long untilMs) {
        if (promisedUntilMs.size() >= MAX_PROMISED_IDS) {
            promisedUntilMs.remove(promisedUntilMs.keySet().iterator().next());
        }
        promisedUntilMs.put(memberId, untilMs);
    }

    boolean isPromised(String memberId) {
        return promisedUntilMs.containsKey(memberId);
    }

    /** Whether there was such a promise. */
    boolean withdrawPromise(String memberId) {
        return promisedUntilMs.remove(memberId) != null;
    }

    void expirePromises(long nowMs) {
        promisedUntilMs.values().removeIf(untilMs -> untilMs <= nowMs);
    }

    boolean hasPromises() {
        return !promisedUntilMs.isEmpty();
    }

    boolean allHaveJoined() {
        return !hasPromises() && byId.values().stream().allMatch(Member::isWaitingToJoin);
    }

    /** The group waits as long as its most patient member. */
    int rebalanceTimeoutMs() {
        return byId.values().stream().mapToInt(Member::rebalanceTimeoutMs).max().orElse(0);
    }

    long nextDeadlineMs() {
        long earliestMs = hasPromises() ? Collections.min(promisedUntilMs.values()) : NEVER;
        for (Member member : byId.values()) {
            earliestMs = Math.min(earliestMs, member.deadlineMs());
        }
        return earliestMs;
    }

    /** Whether all members would have a protocol in common if a newcomer, or else {@code known}, offered these. */
    boolean sharesProtocol(Set<String> names, @Nullable Member known) {
        return (known != null && names.equals(known.protocolNames()))
                || !supportedByAll(names, known).isEmpty();
    }

    private Set<String> supportedByAll(Set<String> names, @Nullable Member except) {
        Set<String> common = new LinkedHashSet<>(names);
        for (Member member : byId.values()) {
            if (!member.equals(except)) {
                common.retainAll(member.protocolNames());
            }
        }
        return common;
    }

    /** Each member votes for its favourite among the protocols that all support. The leader's order breaks a tie. */
    String electProtocol(Member leader) {
        Map<String, Integer> votes = new LinkedHashMap<>();
        supportedByAll(leader.protocolNames(), null).forEach(name -> votes.put(name, 0));
        for (Member member : byId.values()) {
            String favourite = member.protocolNames().stream()
                    .filter(votes::containsKey)
                    .findFirst()
                    .orElseThrow();
            votes.merge(favourite, 1, Integer::sum);
        }
        return Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
}
