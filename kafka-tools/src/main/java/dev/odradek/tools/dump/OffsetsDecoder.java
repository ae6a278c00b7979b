package dev.odradek.tools.dump;

import static dev.odradek.tools.dump.RecordDecoder.readVersioned;
import static dev.odradek.tools.dump.RecordDecoder.versionOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.message.ConsumerProtocolAssignment;
import dev.odradek.protocol.message.ConsumerProtocolSubscription;
import dev.odradek.protocol.message.GroupMetadataKey;
import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.OffsetCommitKey;
import dev.odradek.protocol.message.OffsetCommitValue;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The records of {@code __consumer_offsets} as JSON, with the fields that each one's version has. */
final class OffsetsDecoder implements RecordDecoder {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    @Override
    public Text decode(byte @Nullable [] nullableKey, byte @Nullable [] value) {
        byte[] key = RecordDecoder.requireKey(nullableKey);
        int kind = versionOf(key);
        if (kind < 0 || kind > GroupMetadataKey.MAX_VERSION) {
            return new Text("Unknown record type " + kind + ", skipping.", null);
        }
        boolean ofGroup = kind == GroupMetadataKey.MAX_VERSION;
        return new Text(
                labelled("type", key, ofGroup ? groupKey(key) : offsetKey(key)),
                value == null ? TOMBSTONE : labelled("version", value, ofGroup ? group(value) : offset(value)));
    }

    private static String labelled(String label, byte[] bytes, JsonNode data) {
        return JSON.objectNode()
                .put(label, String.valueOf(versionOf(bytes)))
                .set("data", data)
                .toString();
    }

    private static JsonNode groupKey(byte[] bytes) {
        return JSON.objectNode()
                .put(
                        "group",
                        readVersioned(bytes, GroupMetadataKey.MAX_VERSION, GroupMetadataKey::read)
                                .group());
    }

    private static JsonNode offsetKey(byte[] bytes) {
        OffsetCommitKey key = readVersioned(bytes, OffsetCommitKey.MAX_VERSION, OffsetCommitKey::read);
        return JSON.objectNode()
                .put("group", key.group())
                .put("topic", key.topic())
                .put("partition", key.partition());
    }

    private static JsonNode offset(byte[] bytes) {
        OffsetCommitValue value = readVersioned(bytes, OffsetCommitValue.MAX_VERSION, OffsetCommitValue::read);
        ObjectNode json = JSON.objectNode().put("offset", value.offset());
        if (versionOf(bytes) >= 3) {
            json.put("leaderEpoch", value.leaderEpoch());
        }
        json.put("metadata", value.metadata()).put("commitTimestamp", value.commitTimestamp());
        return versionOf(bytes) == 1 ? json.put("expireTimestamp", value.expireTimestamp()) : json;
    }

    private static JsonNode group(byte[] bytes) {
        GroupMetadataValue group = readVersioned(bytes, GroupMetadataValue.MAX_VERSION, GroupMetadataValue::read);
        int version = versionOf(bytes);
        ObjectNode json = JSON.objectNode()
                .put("protocolType", group.protocolType())
                .put("generation", group.generation())
                .put("protocol", group.protocol())
                .put("leader", group.leader());
        if (version >= 2) {
            json.put("currentStateTimestamp", group.currentStateTimestamp());
        }
        ArrayNode members = json.putArray("members");
        group.members()
                .forEach(member ->
                        members.add(member(member, version, group.protocolType().equals("consumer"))));
        return json;
    }

    private static JsonNode member(GroupMetadataValue.Member member, int version, boolean isConsumer) {
        ObjectNode json = JSON.objectNode().put("memberId", member.memberId());
        if (version >= 3) {
            json.put("groupInstanceId", member.groupInstanceId());
        }
        json.put("clientId", member.clientId()).put("clientHost", member.clientHost());
        if (version >= 1) {
            json.put("rebalanceTimeout", member.rebalanceTimeout());
        }
        json.put("sessionTimeout", member.sessionTimeout());
        json.set("subscription", embedded(member.subscription(), isConsumer, OffsetsDecoder::subscription));
        return json.set("assignment", embedded(member.assignment(), isConsumer, OffsetsDecoder::assignment));
    }

    /** A broker stores what members send without reading it, so bytes that make no sense are no damage. */
    private static JsonNode embedded(byte[] bytes, boolean isConsumer, Function<byte[], JsonNode> decoder) {
        try {
            return isConsumer ? decoder.apply(bytes) : JSON.binaryNode(bytes);
        } catch (MalformedMessageException opaque) {
            return JSON.binaryNode(bytes);
        }
    }

    private static JsonNode subscription(byte[] bytes) {
        ConsumerProtocolSubscription subscription =
                readVersioned(bytes, ConsumerProtocolSubscription.MAX_VERSION, ConsumerProtocolSubscription::read);
        int version = versionOf(bytes);
        ObjectNode json = JSON.objectNode();
        subscription.topics().forEach(json.putArray("topics")::add);
        json.put("userData", subscription.userData());
        if (version >= 1) {
            ArrayNode owned = json.putArray("ownedPartitions");
            subscription.ownedPartitions().forEach(topic -> owned.add(topic(topic.topic(), topic.partitions())));
        }
        if (version >= 2) {
            json.put("generationId", subscription.generationId());
        }
        return version >= 3 ? json.put("rackId", subscription.rackId()) : json;
    }

    private static JsonNode assignment(byte[] bytes) {
        ConsumerProtocolAssignment assignment =
                readVersioned(bytes, ConsumerProtocolAssignment.MAX_VERSION, ConsumerProtocolAssignment::read);
        ObjectNode json = JSON.objectNode();
        ArrayNode assigned = json.putArray("assignedPartitions");
        assignment.assignedPartitions().forEach(topic -> assigned.add(topic(topic.topic(), topic.partitions())));
        return json.put("userData", assignment.userData());
    }

    private static JsonNode topic(String name, List<Integer> partitions) {
        ObjectNode json = JSON.objectNode().put("topic", name);
        partitions.forEach(json.putArray("partitions")::add);
        return json;
    }
}
