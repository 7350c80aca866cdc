"""Writes reference.jsonl: the ids and vectors that sentence-transformers gives some texts.

Usage: python reference.py MODEL_FOLDER... > reference.jsonl
"""
import base64
import json
import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer

MAX_TOKENS = 512
# Each text is a part and how many times it is repeated.
TEXTS = [
    ("Which spec fails intermittently?", 1),
    ("We DON'T deploy on Fridays; it's been the team's rule since 2024-03-15, and we'll keep it.", 1),
    ("部署前必须先运行数据库迁移，否则订单服务会报错（见ERR_4021）。", 1),
    ("本番へのデプロイは金曜禁止。배포는 금요일 금지. Ｆｕｌｌ ｗｉｄｔｈ ﾊﾟｽ ① ﬁle", 1),
    ("Ship it 🚀🎉 👩🏽‍💻 reviewed, 🇩🇪 mirror is down ❤️‍🔥 𓀀𓀁", 1),
    ('func (s *Store) Get(id int64) error {\r\n\tif err != nil {\n\t\treturn fmt.Errorf("get %d: %w", id, err)\n\t}\n\n\n}  // a/b//c', 1),
    ("Café cafe\u0301 İstanbul STRASSE straße ΟΔΟΣ привет مرحبا नमस्ते สวัสดี", 1),
    ("  spaces   and\u00a0tabs\t\tzero\u200bwidth\x00nul\x1b[31m \u3000 end  ", 1),
    ("the [MASK] and <mask> and <s> and <|endoftext|> [SEP] are text too", 1),
    ("?", 1),
    ("a1b2c3d4", 40),
    ("The nightly export retries three times, then pages whoever is on call. ", 11),
    ("Backups rotate weekly. 备份每周轮换一次。Restore with `make restore DB=orders_42`.\n", 60),
]


def main(folders: list[str]) -> None:
    for folder in folders:
        model = SentenceTransformer(folder, device="cpu").float()
        model.max_seq_length = min(model.max_seq_length, MAX_TOKENS)
        for part, times in TEXTS:
            text = (part * times).strip()
            vector = model.encode(text, normalize_embeddings=True).astype("<f2")
            print(json.dumps({
                "model": Path(folder).name, "part": part, "times": times,
                "ids": model.tokenize([text])["input_ids"][0].tolist(),
                "vector": base64.b64encode(vector.tobytes()).decode(),
            }, separators=(",", ":")))


if __name__ == "__main__":
    main(sys.argv[1:])
