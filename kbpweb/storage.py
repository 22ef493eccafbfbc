from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticStorage(CompressedManifestStaticFilesStorage):
    # Otherwise a module that a page loads by its hashed name, and another imports by its plain one, runs twice.
    support_js_module_import_aggregation = True
