"""The names of a result folder's files."""

RESULT_FILE = "result.json"
GENES_FILE = "genes.tsv"
VARIANTS_FILE = "variants.tsv"
RANKED_VCF_FILE = "ranked.vcf.gz"
REPORT_FILE = "report.html"
CHANGES_FILE = "changes.json"
GATHERED_KEY = "analysis/gathered.npy"
