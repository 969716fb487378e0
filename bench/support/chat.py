"""Seeded chat-like messages, in which one sentence in five names a time."""

import random

PLAIN = {
    "en": [
        "Could you explain how the refund process works for international orders?",
        "I tried restarting the service, but the same error keeps coming back.",
        "Here is a summary of the main points that the customer raised on the call.",
        "Thanks, that helps a lot!",
        "The second option costs 1,250 dollars and includes support for 40 seats.",
        "You may want to check whether version 2.14.1 is installed on the build machine.",
        "We should keep the wording simple, so that new users do not get lost.",
        "Please rewrite this paragraph in a friendlier tone and remove the jargon.",
        "The query joins three tables and filters on the status of the account.",
        "What would you recommend for a team of five that works from home?",
        "Order #48213 was sent to the wrong address, and I would like to have it replaced.",
        "That depends on how much traffic you expect and on where the data has to live.",
    ],
    "zh": [
        "请帮我看看这段代码为什么一直报错。",
        "这个方案的成本比较高，我们想找一个便宜一点的替代品。",
        "好的，谢谢你的建议！",
        "客户反馈说页面加载很慢，尤其是在手机上。",
        "订单48213发错了地址，我想申请换货。",
        "请把下面这段话改写得更正式，并去掉重复的内容。",
        "坐10号线到国贸，再走五百米就到了。",
        "这主要取决于数据量的大小，以及团队熟悉哪种技术。",
    ],
}
TIMED = {
    "en": [
        "Can we move the review to next Friday at 3pm?",
        "How did sales do last month?",
        "The contract was signed on March 3, 2024.",
        "I ordered it two weeks ago and it has not arrived.",
        "Show me the signups of the past 7 days.",
        "The report is due tomorrow morning.",
    ],
    "zh": [
        "下周五下午三点开会可以吗？",
        "上个月的销售额是多少？",
        "合同是2024年3月3日签的。",
        "请统计近7天的新增用户。",
    ],
}


def messages(language: str, count: int, seed: int = 1) -> list[str]:
    draw = random.Random(seed)

    def sentence() -> str:
        return draw.choice((TIMED if draw.random() < 0.2 else PLAIN)[language])

    space = " " if language == "en" else ""
    return [space.join(sentence() for _ in range(draw.randint(2, 8))) for _ in range(count)]
