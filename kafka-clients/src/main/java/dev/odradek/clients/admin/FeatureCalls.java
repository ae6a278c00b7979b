package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.errors.UnsupportedVersionException;
import dev.odradek.network.Connection;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.ApiVersionsResponse;
import dev.odradek.protocol.message.UpdateFeaturesRequest;
import dev.odradek.protocol.message.UpdateFeaturesResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One call that reads or changes the levels of versioned features. */
record FeatureCalls(ClusterLinks links, Deadline deadline) {
    CompletableFuture<FeatureMetadata> describe() {
        ApiVersionsRequest request = new ApiVersionsRequest()
                .clientSoftwareName("odradek")
                .clientSoftwareVersion(
                        Objects.requireNonNullElse(Admin.class.getPackage().getImplementationVersion(), "unpackaged"));
        return links.loop()
                .retry(
                        "describing features",
                        deadline,
                        () -> links.sendToAny(request).thenApply(FeatureCalls::read));
    }

    private static FeatureMetadata read(ApiVersionsResponse response) {
        Errors.check(response.errorCode(), "The features");
        Map<String, FinalizedVersionRange> finalized = new HashMap<>();
        response.finalizedFeatures()
                .forEach(it -> finalized.put(it.name(), new FinalizedVersionRange((short) it.minVersionLevel(), (short)
                        it.maxVersionLevel())));
        Map<String, SupportedVersionRange> supported = new HashMap<>();
        response.supportedFeatures()
                .forEach(it -> supported.put(
                        it.name(), new SupportedVersionRange((short) it.minVersion(), (short) it.maxVersion())));
        return new FeatureMetadata(
                finalized, Optional.of(response.finalizedFeaturesEpoch()).filter(epoch -> epoch >= 0), supported);
    }

    Map<String, CompletableFuture<Void>> update(Map<String, FeatureUpdate> updates, boolean validateOnly) {
        ControllerCall call = new ControllerCall(links, deadline);
        return links.loop()
                .retryEach(
                        "updating features",
                        deadline,
                        updates.keySet(),
                        open -> call.attempt(controller -> call.send(
                                        controller,
                                        request(controller, updates, validateOnly)
                                                .timeoutMs(call.brokerTimeoutMs())))
                                .thenAccept(response -> {
                                    call.check(response.errorCode(), response.errorMessage());
                                    response.results().forEach(result -> settle(result, open));
                                }));
    }

    private static UpdateFeaturesRequest request(
            Connection controller, Map<String, FeatureUpdate> updates, boolean validateOnly) {
        if (validateOnly && controller.version(ApiKey.UPDATE_FEATURES) == 0) {
            throw new UnsupportedVersionException("This controller cannot check an update without making it.");
        }
        return new UpdateFeaturesRequest()
                .validateOnly(validateOnly)
                .featureUpdates(updates.entrySet().stream()
                        .map(update -> new UpdateFeaturesRequest.Feature()
                                .feature(update.getKey())
                                .maxVersionLevel(update.getValue().maxVersionLevel())
                                .allowDowngrade(update.getValue().upgradeType() != FeatureUpdate.UpgradeType.UPGRADE)
                                .upgradeType(update.getValue().upgradeType().code()))
                        .toList());
    }

    private static void settle(UpdateFeaturesResponse.Feature answer, Map<String, CompletableFuture<Void>> open) {
        CompletableFuture<Void> result = requireNonNull(open.get(answer.feature()), "an answer about another feature");
        if (answer.errorCode() == ErrorCode.NONE) {
            result.complete(null);
        } else {
            result.completeExceptionally(Errors.of(answer.errorCode(), answer.feature(), answer.errorMessage()));
        }
    }
}
